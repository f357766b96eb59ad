#include "core/train/patch_set.h"

#include "core/base/error.h"
#include "core/image/image_file.h"
#include "core/image/resample.h"
#include "core/job/parallel.h"
#include "core/nn/invariant_layout.h"
#include "core/slide/slide.h"
#include <opencv2/imgproc.hpp>

namespace histolens {

namespace {

constexpr qsizetype maxBytes = 11'000'000'000; // all of PatchCamelyon's training split has 7 GB

void cutRoi(const PatchFile& file, double downsample, int side, const std::function<void(const Pixels&)>& keep)
{
    constexpr double leastShare = 0.5;
    const Slide image(file.path);
    const cv::Size size = image.info().size();
    const int step = std::max(1, cvRound(side * downsample));
    if (std::max(size.width, size.height) <= 1.25 * step || std::min(size.width, size.height) < step) {
        if (std::max(size.width, size.height) <= 1.25 * step || file.coverage >= leastShare) {
            keep(centreWindow(readImage(file.path), downsample, side));
        }
        return;
    }
    const auto mask = file.mask.isEmpty() || file.coverage == 1 ? nullptr : std::make_unique<Slide>(file.mask);
    if (!mask && file.coverage < 0.9) {
        throw Error(file.path, "with no mask it is not known where its class lies; export masks, or smaller tiles");
    }
    for (int y = size.height % step / 2; y + step <= size.height; y += step) {
        for (int x = size.width % step / 2; x + step <= size.width; x += step) {
            const Level0Rect box{.x = 1.0 * x, .y = 1.0 * y, .width = 1.0 * step, .height = 1.0 * step};
            cv::Mat1b values(step, step, file.maskValue);
            if (mask) {
                cv::extractChannel(mask->read(box, {step, step}).pixels, values, 0);
            }
            if (cv::countNonZero(values == file.maskValue) >= leastShare * step * step) {
                const Region window = image.read(box, {side, side});
                keep(window.unreadable.empty() ? window.pixels : throw Error(file.path, "the image is damaged"));
            }
        }
    }
}

} // namespace

PatchSet::PatchSet(const QString& folder, const PatchList& files, const QStringList& classes, WindowScale scale,
                   int threads, const JobControl& job)
{
    const auto [side, mpp] = scale;
    const qsizetype maxPatches = maxBytes / (qsizetype{3} * side * side);
    std::vector<std::vector<cv::Mat3b>> windows(files.size());
    std::atomic<qsizetype> count = 0;
    parallelFor(files.size(), threads, [&](std::size_t index) {
        job.advance("Reading images", static_cast<double>(index) / static_cast<double>(files.size()));
        const PatchFile& file = files[index];
        const auto keep = [&](const Pixels& window) {
            if (std::max<qsizetype>(++count, std::ssize(files)) > maxPatches) {
                throw Error(folder, QString("it holds more than the limit of %1 windows").arg(maxPatches));
            }
            throwIfCancelled(job.stop);
            cv::cvtColor(window, windows[index].emplace_back(), cv::COLOR_BGRA2BGR);
        };
        if (!classes.contains(file.className, Qt::CaseInsensitive)) {
            throw Error(file.path, "its class is not one of the classes " + classes.join(", "));
        }
        file.isRoi ? cutRoi(file, mpp / file.mpp, side, keep)
                   : keep(centreWindow(readImage(file.path), mpp / file.mpp, side));
    });
    std::vector<std::map<QString, std::vector<std::size_t>>> positions(classes.size());
    for (std::size_t index = 0; index < files.size(); ++index) {
        const QString& name = files[index].className;
        const auto label = classes.indexOf(name, 0, classes.contains(name) ? Qt::CaseSensitive : Qt::CaseInsensitive);
        for (const cv::Mat3b& window : windows[index]) {
            positions[label][files[index].slide].push_back(m_windows.size());
            m_windows.push_back(window);
            m_labels.push_back(static_cast<int>(label));
        }
    }
    for (const auto& [name, bySlide] : std::views::zip(classes, positions)) {
        if (bySlide.empty()) {
            throw Error(folder, "there are no images of class \"" + name + '"');
        }
        m_byClassAndSlide.emplace_back(std::from_range, std::views::values(bySlide));
    }
}

Pixels PatchSet::draw(int label, Random& random) const
{
    return validationExample(anyOf(anyOf(m_byClassAndSlide[label], random), random)).window;
}

Example PatchSet::validationExample(std::size_t index) const
{
    Example example{.label = m_labels[index]};
    cv::cvtColor(m_windows[index], example.window, cv::COLOR_BGR2BGRA);
    return example;
}

} // namespace histolens
