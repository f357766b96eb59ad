// Times the key for the next candidate in the real window at 1920 × 1080. See docs/benchmarks.md.

#include "tests/bench/frame_timing.h"
#include "tests/support/test_window.h"

using namespace histolens;
using namespace histolens::test;

namespace {

void tour(const QString& slide, std::vector<double>& times)
{
    {
        TestWindow ui("tour", loadModel());
        if (!ui.open(slide) || !ui.scan()) {
            throw Error(slide, "was not scanned");
        }
    }
    // Opened again, so that none of the tiles that the scan read is left in the cache.
    TestWindow ui("tour", loadModel(), {1920, 1080});
    if (!ui.open(slide) || !ui.waitForResult()) {
        throw Error(slide, "did not open");
    }
    const Reviewer& reviewer = ui.document().reviewer();
    for (idle(500); reviewer.position() + 1 < std::ssize(reviewer.items()); idle(500)) {
        const double start = steadySeconds();
        ui.press(reviewer.position() < 0 || reviewer.current()->isGap() ? "J" : "Z");
        while (!ui.view().isSharp()) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        times.push_back(1000 * (steadySeconds() - start));
    }
}

} // namespace

int main(int argc, char** argv)
try {
    prepareProcess();
    const QApplication application(argc, argv);
    if (QApplication::arguments().size() < 2) {
        throw Error("usage: review_tour SLIDE...");
    }
    useScratchHome();
    std::vector<double> times;
    for (const QString& slide : QApplication::arguments().mid(1)) {
        tour(slide, times);
    }
    report("key until the next one is sharp", times);
} catch (const std::exception& failure) {
    std::cerr << failure.what() << '\n';
    return 1;
}
