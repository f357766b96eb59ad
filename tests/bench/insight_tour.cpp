#include "core/base/process.h"
#include "core/embed/similarity.h"
#include "core/model/library.h"
#include "core/probe/teaching.h"
#include "tests/bench/frame_timing.h"
#include "tests/support/fixtures.h"
#include "tests/support/shapes.h"
#include "tests/support/test_window.h"
#include "ui/research/encoder_panel.h"
#include "ui/research/scatter_plot.h"
#include "ui/research/tile_tint.h"

namespace histolens {

// Times attention in the window, the t-SNE plot, search and teaching. Usage: insight_tour SLIDE VIT_FILE

namespace {

using namespace test;

std::vector<double> timesOf(int count, const std::function<void(int)>& action)
{
    std::vector<double> ms;
    for (int index = 0; index < count; ++index) {
        const double start = steadySeconds();
        action(index);
        ms.push_back(1000 * (steadySeconds() - start));
    }
    return ms;
}

void awaitPaint(SlideView& view, const std::function<bool()>& isDone)
{
    QEventLoop loop;
    QObject::connect(&view, &SlideView::painted, &loop, [&] {
        if (isDone()) {
            loop.quit();
        }
    });
    loop.exec();
}

void timeAttention(const QString& slide, const QString& model)
{
    addModel({.source = model, .name = "vit", .settings = {.mpp = 0.5}}, {});
    TestWindow ui("tour", loadModel(), {1920, 1080});
    static_cast<void>(ui.open(slide));
    ui.press("Ctrl+5");
    ui.bench().commands.action("openAttention")->trigger();
    idle(500);
    ui.find("Attention").findChild<QComboBox*>()->setCurrentText("vit");
    idle(3000);
    const auto shownBox = [&] {
        return ui.document().tints().isEmpty() ? Level0Rect() : ui.document().tints().first().pieces.front().box;
    };
    report("attention at a new place", timesOf(30, [&](int index) {
               const Level0Rect earlier = shownBox();
               QTest::mouseMove(ui.window.windowHandle(),
                                ui.view().mapTo(&ui.window, QPoint(200 + 20 * index, 200 + index % 2 * 300)));
               awaitPaint(ui.view(), [&] { return shownBox() != earlier; });
           }));
    report("another head or layer", timesOf(30, [&](int index) {
               index % 2 == 0 ? ui.find<QListWidget>("heads").setCurrentRow(2 + index / 2 % 2)
                              : ui.find<QSpinBox>("layer").setValue(index / 2 % 2);
               awaitPaint(ui.view(), [] { return true; });
           }));
}

void timePlot()
{
    Layout2d points(200'000);
    cv::randn(points, 0, 30);
    ScatterPlot plot;
    plot.resize(1000, 900);
    plot.show();
    plot.setPoints(points, true);
    plot.setColours(std::vector<QRgb>(points.size(), 0xff0072b2));
    QObject::connect(&plot, &ScatterPlot::lassoed, &plot, &ScatterPlot::setLit);
    idle(500);
    const auto circle = [&](const QString& name, std::optional<Qt::KeyboardModifiers> press) {
        const auto at = [](int step) {
            return QPoint(500 + qRound(200 * std::cos(step / 8.0)), 450 + qRound(200 * std::sin(step / 8.0)));
        };
        report(name, timesOf(200, [&](int step) {
                   if (press && step % 50 == 0) {
                       QTest::mousePress(plot.windowHandle(), Qt::LeftButton, *press, at(step));
                   }
                   QTest::mouseMove(plot.windowHandle(), at(step + 1));
                   if (press && step % 50 == 49) {
                       QTest::mouseRelease(plot.windowHandle(), Qt::LeftButton, *press, at(step + 1));
                   }
                   QCoreApplication::processEvents();
                   QCoreApplication::processEvents();
               }));
    };
    circle("200,000 points: hovering", {});
    circle("200,000 points: panning", Qt::NoModifier);
    circle("200,000 points: the lasso", Qt::ShiftModifier);
}

FeatureSet randomTiles(int count)
{
    FeatureSet set{.rows = cv::Mat1f(count, 384), .sources = {{}}};
    cv::randu(set.rows, 0, 1);
    for (int row = 0; row < count; ++row) {
        set.items.push_back(
            {.box = {.x = row % 200 * 100.0, .y = std::floor(row / 200.0) * 100, .width = 100, .height = 100}});
    }
    return set;
}

void timeSearchAndTeaching()
{
    const FeatureSet tiles = randomTiles(20'000);
    SimilarityIndex index;
    for (int slide = 0; slide < 50; ++slide) {
        index.add(tiles);
    }
    report("search of 1,000,000 tiles", timesOf(20, [&](int row) {
               const std::vector<float> cosines = index.similarities(tiles.rows.row(row));
               greatestOf(cosines, 48);
               tileTint(index.places(), 0, [&](int one) { return qRgb(0, 0, qRound(100 + 100 * cosines[one])); });
           }));
    ShapeList marks;
    report("taught map of 20,000 tiles", timesOf(30, [&](int row) {
               for (const char* name : {"a", "b", "c"}) {
                   marks.push_back(shared(
                       {.geometry =
                            rectangle(100.0 * row, 100.0 * *name, 100, 100).mapped(QTransform::fromTranslate(0, -5000)),
                        .className = name}));
               }
               const Lesson lesson = teach(tiles, {.layout = nn::VitLayout()}, marks);
               tileTint(tiles, 0, [&](int one) { return classColour(lesson.classes.at(one)).rgb(); });
           }));
}

} // namespace

} // namespace histolens

int main(int argc, char** argv)
{
    using namespace histolens;
    try {
        prepareProcess();
        const QApplication application(argc, argv);
        test::useScratchHome();
        timeAttention(QCoreApplication::arguments().value(1), QCoreApplication::arguments().value(2));
        timePlot();
        timeSearchAndTeaching();
    } catch (const std::exception& failure) {
        std::cerr << failure.what() << '\n';
        return 1;
    }
}
