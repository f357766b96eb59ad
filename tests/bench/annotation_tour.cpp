// Times the real window at 1920 × 1080 with many shapes, and with a long outline. See docs/benchmarks.md.

#include "core/geometry/figure.h"
#include "tests/bench/frame_timing.h"
#include "tests/support/shapes.h"
#include "tests/support/test_window.h"
#include "ui/session/shape_exchange.h"

using namespace histolens;
using namespace histolens::test;

namespace {

class Tour {
public:
    Tour(TimedApplication& application, const QString& slide) : m_application(application)
    {
        QObject::connect(&m_ui.view(), &SlideView::painted, [&application] { application.hasPainted = true; });
        m_ui.find<QDockWidget>("Annotations").raise();
        if (!m_ui.open(slide)) {
            throw Error(slide, "did not open");
        }
    }

    void manyShapes()
    {
        const Level0Rect& tissue = m_ui.document().opened().tissue;
        ShapeList cells;
        while (cells.size() < 100'000) {
            std::uniform_real_distribution<double> unit;
            const Level0Point centre{.x = tissue.x + unit(m_random) * tissue.width,
                                     .y = tissue.y + unit(m_random) * tissue.height};
            cells.push_back(shared({.geometry = tidied(Form::Polygon, {{star(m_random, centre, 14, 20, 24)}}),
                                    .className = cells.size() % 3 == 0 ? "Tumor" : "Stroma"}));
        }
        writeAnnotations(scratch("cells.geojson"), cells, {}, {});
        m_application.stalls.clear();
        timeEdit("import of 100,000 shapes",
                 [&] { importAnnotations(m_ui.document(), scratch("cells.geojson"), Origin::Bounds); });
        std::cout << m_ui.shapes().size() << " shapes are shown and stored\n";
        for (const char* name : {"frames with outlines", "frames with filled shapes"}) {
            m_ui.press("Ctrl+0");
            idle(400);
            m_application.frames.clear();
            while (m_ui.view().camera().zoom < 1) {
                stroke(12);
                m_ui.wheel(m_ui.view().rect().center(), 2);
                idle(200);
            }
            report(name, m_application.frames);
            m_ui.press("Shift+F");
        }
        timeEdit("one more shape", [&] {
            m_ui.press("R");
            m_ui.drag({{300, 300}, {400, 400}});
        });
        timeEdit("deleting them all", [&] { m_ui.press("M, Ctrl+A, Del"); });
        report("UI thread, all events", m_application.stalls);
    }

    void longOutline()
    {
        const Level0Point centre = m_ui.document().opened().tissue.centre();
        const Geometry outline = tidied(Form::Polygon, {{star(m_random, centre, 7998, 8002, 50'000)}});
        m_ui.document().shapes().edit("Draw", [=](const ShapeBook&, const JobControl&) {
            return Edit{{.geometry = outline, .className = "Tumor"}};
        });
        m_ui.press("B");
        m_application.frames.clear();
        std::vector<double> waits;
        for (int index = 0; index < 20; ++index) {
            const double zoom = index % 2 == 0 ? 1 : 0.05;
            m_ui.view().navigator().moveTo({.centre = outline.parts().front().front().at(2400UZ * index), .zoom = zoom},
                                           Navigator::Motion::AtOnce);
            idle(300);
            waits.push_back(1000 * secondsUntilShown([&] { stroke(3); }));
        }
        std::cout << m_ui.shapes().size() << " outline of " << m_ui.shapes().at(0)->geometry.vertexCount()
                  << " vertices\n";
        report("frames under the brush", m_application.frames);
        report("from release until stored", waits);
    }

private:
    /// Out from the centre and back, in steps of this length.
    void stroke(int stepPx)
    {
        QWindow* window = m_ui.window.windowHandle();
        QPoint pointer = m_ui.view().mapTo(&m_ui.window, m_ui.view().rect().center());
        QTest::mousePress(window, Qt::LeftButton, {}, pointer);
        for (int move = 0; move < 40; ++move) {
            idle(12);
            pointer += QPoint(2 * stepPx, stepPx) * (move < 20 ? 1 : -1);
            QTest::mouseMove(window, pointer);
        }
        m_start = steadySeconds();
        QTest::mouseRelease(window, Qt::LeftButton, {}, pointer);
    }

    double secondsUntilShown(const std::function<void()>& edit)
    {
        m_start = steadySeconds();
        edit();
        while (m_ui.document().shapes().isBusy()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        return steadySeconds() - m_start;
    }

    void timeEdit(const char* name, const std::function<void()>& edit)
    {
        std::cout << name << ": " << secondsUntilShown(edit) << " s\n";
    }

    TimedApplication& m_application;
    TestWindow m_ui{"tour", loadModel(), {1920, 1080}};
    double m_start = 0;
    std::mt19937 m_random{1}; // NOLINT(*-random-generator-seed): every run makes the same tour
};

} // namespace

int main(int argc, char** argv)
try {
    prepareProcess();
    TimedApplication application(argc, argv);
    if (QApplication::arguments().size() != 2) {
        throw Error("usage: annotation_tour SLIDE");
    }
    useScratchHome();
    Tour tour(application, QApplication::arguments().last());
    tour.manyShapes();
    tour.longOutline();
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
