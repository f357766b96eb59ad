#include "core/roi/roi_writer.h"

#include "core/base/error.h"
#include "core/image/image_file.h"
#include "core/image/tiff_writer.h"
#include <QFile>
#include <numeric>
#include <opencv2/imgproc.hpp>

namespace histolens {

namespace {

class Unreadable : public std::exception {};

/// The part of a ROI that is `area` of a picture of it with `size`.
PlannedRoi partOf(PlannedRoi roi, cv::Size size, cv::Rect area)
{
    const cv::Size2d step(roi.box.width / size.width, roi.box.height / size.height);
    roi.box = {.x = roi.box.x + area.x * step.width,
               .y = roi.box.y + area.y * step.height,
               .width = area.width * step.width,
               .height = area.height * step.height};
    roi.size = area.size();
    return roi;
}

/// Not atomic, and so much quicker: these files get their real names only once all are written.
void writeDraft(const QString& path, const std::function<void(QFile&)>& write)
{
    QFile file(path);
    try {
        if (file.open(QIODevice::ReadWrite | QIODevice::Unbuffered)) {
            write(file);
        }
    } catch (const Error&) {
        if (file.error() == QFile::NoError) {
            throw;
        }
    }
    if (file.error() != QFile::NoError) {
        throw Error(path, "cannot be written: " + file.errorString());
    }
}

} // namespace

RoiWriter::RoiWriter(const Slide& slide, const RoiPlan& plan, const RoiOptions& options,
                     const std::vector<uchar>& maskValues)
    : m_slide(slide), m_plan(plan), m_options(options), m_maskValues(1, maxLabels + 1, uchar{0})
{
    std::ranges::copy(maskValues, m_maskValues.begin());
}

std::optional<Pixels> RoiWriter::imageOf(const PlannedRoi& part, const std::stop_token& stop) const
{
    Region region = m_slide.read(part.box, part.size, stop);
    if (!region.unreadable.empty()) {
        return std::nullopt;
    }
    if (m_options.blanksOutside) {
        cv::Mat1b labels = part.shape ? cv::Mat1b(part.size, 0) : m_plan.labels.draw(part.box, part.size);
        if (part.shape) {
            paintArea(labels, part.box, part.shape->geometry, part.label);
        }
        region.pixels.setTo(rgb(255, 255, 255), labels != part.label);
    }
    return region.pixels;
}

cv::Mat1b RoiWriter::maskOf(const PlannedRoi& part) const
{
    cv::Mat1b mask = m_plan.labels.draw(part.box, part.size);
    cv::LUT(mask, m_maskValues, mask);
    return mask;
}

QByteArray RoiWriter::encoded(const cv::Mat& pixels, const QString& format) const
{
    return encodeImage(pixels, format, m_plan.mpp ? cv::Size2d(m_plan.mpp->x, m_plan.mpp->y) : cv::Size2d());
}

bool RoiWriter::stream(const PlannedRoi& roi, const QString& path, bool isMask, const JobControl& job) const
try {
    const PyramidLayout layout{.size = roi.size,
                               .tileSide = 512,
                               .isGrey = isMask,
                               .isLossless = isMask || m_options.format != "jpg",
                               .jpegQuality = 95,
                               .isBig = true};
    const auto pixelsOf = [&](cv::Size level, cv::Rect area) -> cv::Mat {
        const PlannedRoi part = partOf(roi, level, area);
        if (isMask) {
            return maskOf(part);
        }
        const std::optional<Pixels> image = imageOf(part, job.stop);
        return image ? *image : throw Unreadable();
    };
    writeDraft(path, [&](QFile& file) {
        writePyramidTiff(file, layout, {.mpp = m_plan.mpp ? cv::Size2d(m_plan.mpp->x, m_plan.mpp->y) : cv::Size2d()},
                         pixelsOf, m_options.threads, job);
    });
    return true;
} catch (const Unreadable&) {
    return false;
}

bool RoiWriter::write(const PlannedRoi& roi, const QString& imagePath, const QString& maskPath,
                      const JobControl& job) const
{
    if (roi.isHuge()) {
        const JobControl stopOnly{.stop = job.stop};
        return stream(roi, imagePath, false, job) && (maskPath.isEmpty() || stream(roi, maskPath, true, stopOnly));
    }
    const std::optional<Pixels> image = imageOf(roi, job.stop);
    if (image) {
        writeDraft(imagePath, [&](QFile& file) { file.write(encoded(*image, m_options.format)); });
    }
    if (image && !maskPath.isEmpty()) {
        writeDraft(maskPath, [&](QFile& file) { file.write(encoded(maskOf(roi), "png")); });
    }
    return image.has_value();
}

qint64 RoiWriter::estimateBytes(const JobControl& job) const
{
    constexpr int samples = 32;
    constexpr int side = 256;
    constexpr double pyramidFactor = 4.0 / 3;
    constexpr qint64 slackPerFile = 2048; // half of a block on the disk
    std::vector<double> pixelsUpTo;
    std::transform_inclusive_scan(
        m_plan.rois.begin(), m_plan.rois.end(), std::back_inserter(pixelsUpTo), std::plus(), [](const PlannedRoi& roi) {
            return static_cast<double>(roi.size.width) * roi.size.height * (roi.isHuge() ? pyramidFactor : 1);
        });
    cv::RNG random;
    double bytesPerPixel = 0;
    for (int sample = 0; sample < samples; ++sample) {
        const PlannedRoi& roi =
            m_plan.rois[std::ranges::lower_bound(pixelsUpTo, pixelsUpTo.back() * (sample + 0.5) / samples) -
                        pixelsUpTo.begin()];
        const cv::Size size(std::min(side, roi.size.width), std::min(side, roi.size.height));
        const cv::Point corner(random.uniform(0, roi.size.width - size.width + 1),
                               random.uniform(0, roi.size.height - size.height + 1));
        const PlannedRoi part = partOf(roi, roi.size, {corner, size});
        const QString format = roi.isHuge() && m_options.format == "tif" ? "png" : m_options.format;
        const qsizetype bytes = encoded(imageOf(part, job.stop).value_or(Pixels(size, Colour())), format).size() +
                                (m_options.withMasks ? encoded(maskOf(part), "png").size() : 0);
        bytesPerPixel += static_cast<double>(bytes) / size.area() / samples;
    }
    return std::llround(bytesPerPixel * pixelsUpTo.back()) +
           slackPerFile * std::ssize(m_plan.rois) * (m_options.withMasks ? 2 : 1);
}

} // namespace histolens
