#include "core/base/process.h"

#include <chrono>
#include <opencv2/core/utility.hpp>
#include <tiffio.h>
#ifdef __GLIBC__
#include <QByteArray>
#include <malloc.h>
#endif

namespace histolens {

void prepareProcess()
{
    // Work is split over cores by block, so a second pool inside OpenCV would only compete.
    cv::setNumThreads(0);
    // A training thread that waits for another must soon sleep, or on a busy machine it spins through the other's turn.
    if (!qEnvironmentVariableIsSet("KMP_BLOCKTIME")) {
        qputenv("KMP_BLOCKTIME", "100us");
    }
    // OpenSlide leaves libtiff to print its remarks on every vendor's private tags.
    TIFFSetWarningHandler(nullptr);
#ifdef __GLIBC__
    // NOLINTBEGIN(concurrency-mt-unsafe): no other thread exists yet
    // Tiles and activations come and go by the megabyte. Without this each is mapped and faulted in afresh.
    mallopt(M_MMAP_THRESHOLD, 32 << 20);
    mallopt(M_TRIM_THRESHOLD, 128 << 20);
    // Tiles are made by one thread and freed by another; in many arenas the freed room would not be used again.
    mallopt(M_ARENA_MAX, 2);
    // NOLINTEND(concurrency-mt-unsafe)
#endif
}

double steadySeconds()
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace histolens
