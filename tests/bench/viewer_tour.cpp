// A scripted tour of the real window at 1920 × 1080. See docs/benchmarks.md.

#include "core/render/frame_renderer.h"
#include "tests/bench/frame_timing.h"
#include "tests/support/test_window.h"

#include <QtWidgets>
#include <iostream>
#include <openslide.h>
#include <random>

using namespace histolens;
using namespace histolens::test;

namespace {

class Tour {
public:
    explicit Tour(TimedApplication& application) : m_application(application)
    {
        QObject::connect(&m_ui.view(), &SlideView::painted, [&application] { application.hasPainted = true; });
        // The slide gets all of the window but its bars.
        for (QWidget* dock : m_ui.window.findChildren<QDockWidget*>()) {
            dock->hide();
        }
    }

    void open(const QString& path)
    {
        if (!m_ui.open(path)) {
            throw Error(path, "did not open");
        }
    }

    void frames()
    {
        const SlideScan& scan = m_ui.document().scan();
        idle(300);
        qDeleteAll(m_ui.window.findChildren<QFrame*>("notice"));
        m_application.frames.clear();
        m_application.stalls.clear();
        m_ui.press("Ctrl+R");
        while (!scan.hasResult()) {
            wander([&] { return scan.hasResult(); });
        }
        report("frames during the scan", std::exchange(m_application.frames, {}));
        for (int round = 0; round < 4; ++round) {
            wander();
        }
        report("frames under the heatmap", std::exchange(m_application.frames, {}));
        m_ui.press("], ]");
        wander();
        report("the same, turned by 30 degrees", std::exchange(m_application.frames, {}));
        m_ui.press("[, [");
        report("UI thread, all events", m_application.stalls);
    }

    void jumps()
    {
        const std::unique_ptr<openslide_t, void (*)(openslide_t*)> baseline(
            openslide_open(QFile::encodeName(m_ui.document().record().path).constData()), openslide_close);
        std::vector<double> ours;
        std::vector<double> theirs;
        while (ours.size() < 60) {
            // From full resolution to a quarter of it, on and between the levels.
            const Camera camera{.centre = placeOnTissue(),
                                .zoom = std::exp2(std::uniform_real_distribution(-2.0, 0.0)(m_random))};
            const QTransform toScreen = camera.toScreen(m_ui.view().size());
            if (!isUnseen(toScreen)) {
                continue;
            }
            const double start = steadySeconds();
            m_ui.view().navigator().moveTo(camera, Navigator::Motion::AtOnce);
            while (!m_ui.view().isSharp()) {
                QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
            }
            ours.push_back(1000 * (steadySeconds() - start));
            idle(300);
            theirs.push_back(readWithOpenSlide(baseline.get(), camera));
        }
        report("jump until sharp", ours);
        report("OpenSlide reading that view", theirs);
        std::cout << "a jump is " << quantile(theirs, 0.5) / quantile(ours, 0.5) << " times as fast\n";
    }

    void soak(const QStringList& slides, int minutes)
    {
        m_application.stalls.clear();
        double longest = 0;
        const double start = steadySeconds();
        for (int minute = 1, visit = 0; minute <= minutes; ++minute) {
            while (steadySeconds() - start < 60 * minute) {
                open(slides[visit++ % slides.size()]);
                m_ui.press("Ctrl+R");
                wander();
                wander();
                longest = std::max(longest, quantile(std::exchange(m_application.stalls, {}), 1));
            }
            QFile status("/proc/self/status");
            const QString text = status.open(QIODevice::ReadOnly) ? status.readAll() : "";
            const auto megabytes = [&](const QString& name) {
                return QRegularExpression(name + R"(:\s*(\d+))").match(text).captured(1).toInt() * 1024LL / 1'000'000;
            };
            std::cout << "minute " << minute << ": " << megabytes("VmRSS") << " MB, peak " << megabytes("VmHWM")
                      << " MB, longest event " << longest << " ms\n"
                      << std::flush;
        }
    }

private:
    /// Goes to a lesion, zooms in on it step by step with a drag at each, and zooms out again.
    void wander(const std::function<bool()>& isOver = [] { return false; })
    {
        const SlideView& view = m_ui.view();
        m_ui.press("Ctrl+0");
        idle(250);
        const std::vector<Detection>& points = m_ui.findings().points;
        const Level0Point goal = points.empty() ? placeOnTissue() : points[m_random() % points.size()].place;
        QWindow* window = m_ui.window.windowHandle();
        for (int step = 0; view.camera().zoom < 1 && !isOver(); ++step) {
            const QPointF at = m_ui.onScreen(goal);
            m_ui.wheel(view.rect().contains(at.toPoint()) ? at : view.rect().center(), 2);
            idle(200);
            QPoint pointer = view.mapTo(&m_ui.window, view.rect().center());
            QTest::mousePress(window, Qt::LeftButton, {}, pointer);
            for (int move = 0; move < 40; ++move) {
                pointer += QPoint(step % 2 == 0 ? 24 : -24, 12) * (move < 20 ? 1 : -1);
                QTest::mouseMove(window, pointer);
                idle(12);
            }
            QTest::mouseRelease(window, Qt::LeftButton, {}, pointer);
        }
    }

    Level0Point placeOnTissue()
    {
        const OpenedSlide& opened = m_ui.document().opened();
        const Level0Rect& bounds = opened.slide->info().bounds;
        while (true) {
            std::uniform_real_distribution<double> unit;
            const QPointF share{unit(m_random), unit(m_random)};
            if (opened.thumbnail
                    .pixelColor(qFloor(share.x() * opened.thumbnail.width()),
                                qFloor(share.y() * opened.thumbnail.height()))
                    .saturation() > 30) {
                return {.x = bounds.x + share.x() * bounds.width, .y = bounds.y + share.y() * bounds.height};
            }
        }
    }

    bool isUnseen(const QTransform& toScreen)
    {
        const Slide& slide = m_ui.document().slide();
        const Level& level = slide.pyramid()[sharpLevel(slide, toScreen)];
        const int tiles = level.tilesOver(levelAreaUnder(level, toScreen, m_ui.view().rect())).area();
        return std::cmp_equal(missingTiles(slide, toScreen, m_ui.view().rect()).size(), tiles);
    }

    /// Only the read is timed: nothing is scaled or shown.
    double readWithOpenSlide(openslide_t* slide, const Camera& camera)
    {
        const int level = openslide_get_best_level_for_downsample(slide, 1.02 / camera.zoom);
        const QSize size = m_ui.view().size() / (camera.zoom * openslide_get_level_downsample(slide, level));
        const Level0Point corner = camera.slidePointAt({}, m_ui.view().size());
        std::vector<std::uint32_t> pixels(static_cast<std::size_t>(size.width()) * size.height());
        // A corner on a whole pixel of the level spares OpenSlide its slow resampling.
        const auto aligned = [&](double at) {
            return std::llround(std::round(at / openslide_get_level_downsample(slide, level)) *
                                openslide_get_level_downsample(slide, level));
        };
        const double start = steadySeconds();
        openslide_read_region(slide, pixels.data(), aligned(corner.x), aligned(corner.y), level, size.width(),
                              size.height());
        return 1000 * (steadySeconds() - start);
    }

    TimedApplication& m_application;
    TestWindow m_ui{"tour", loadModel(), {1920, 1080}};
    std::mt19937 m_random{1}; // NOLINT(*-random-generator-seed): every run makes the same tour
};

} // namespace

int main(int argc, char** argv)
try {
    prepareProcess();
    TimedApplication application(argc, argv);
    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addPositionalArgument("slides", "The first is timed; all of them are toured for memory");
    parser.addOption({"minutes", "Length of the memory tour", "number", "10"});
    parser.process(application);
    const QStringList slides = parser.positionalArguments();
    if (slides.isEmpty()) {
        parser.showHelp(1);
    }
    useScratchHome();
    Tour tour(application);
    tour.open(slides.first());
    tour.frames();
    tour.jumps();
    tour.soak(slides, parser.value("minutes").toInt());
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
