#include "core/probe/roi_features.h"

#include "core/base/error.h"
#include "core/detect/scan_plan.h"
#include "core/embed/embed.h"
#include "core/engine/class_scores.h"
#include "core/engine/image_windows.h"
#include "core/engine/samples.h"
#include "core/geometry/figure.h"
#include "core/image/image_file.h"
#include "core/image/resample.h"
#include "core/job/parallel.h"
#include "core/probe/feature_cache.h"
#include "core/slide/open_source.h"
#include "core/train/open_slides.h"

namespace histolens {

namespace {

/// The windows of an image, or of an area of a slide, each read when it is asked for.
class RoiWindows {
public:
    RoiWindows(const Roi& roi, const Model& model, bool isTiled, const OpenSlides& slides)
        : m_path(roi.path), m_size(model.windowPx, model.windowPx)
    {
        Level0Rect box = roi.area.box();
        double mpp = roi.mpp.value_or(0);
        if (roi.area.isEmpty()) {
            m_image = readImage(roi.path);
            box = {.width = 1.0 * m_image.cols, .height = 1.0 * m_image.rows};
        } else {
            m_slide = slides[roi.path];
            mpp = roi.mpp.value_or(m_slide->info().mpp.value_or(Mpp()).mean());
        }
        if (!isTiled) {
            boxes = {box};
            seenMpp = mpp * std::sqrt(box.width * box.height) / model.windowPx;
            return;
        }
        if ((mpp > 0 && model.mpp == 0) || (mpp == 0 && m_slide)) {
            throw Error(mpp > 0 ? model.path : roi.path, mpp > 0
                                                             ? "tiles need this model's scale; give it with --model-mpp"
                                                             : "tiles need its scale; give it with --mpp");
        }
        seenMpp = model.mpp;
        cover(box, roi.area, model.windowPx * (mpp > 0 ? model.mpp / mpp : 1));
    }

    Pixels read(const Level0Rect& box, const std::stop_token& stop) const
    {
        if (m_slide) {
            const Region region = m_slide->read(box, m_size, stop);
            return region.unreadable.empty() ? region.pixels
                                             : throw Error(m_path, "the file is damaged within an annotation");
        }
        const cv::Rect2d place(box.x, box.y, box.width, box.height);
        if (place.width > m_image.cols || place.height > m_image.rows) {
            const cv::Rect inside = cv::Rect(place) & cv::Rect({}, m_image.size());
            return centreWindow(m_image(inside), place.width / m_size.width, m_size.width);
        }
        return resample(m_image, place, m_size);
    }

    std::vector<Level0Rect> boxes;
    double seenMpp = 0;

private:
    /// As few tiles as reach from edge to edge, spread evenly.
    void cover(const Level0Rect& box, const Geometry& area, double side)
    {
        const auto centres = [side](double start, double length) {
            const int count = std::max(1, cvCeil(length / side - 0.01));
            return std::views::iota(0, count) | std::views::transform([=](int index) {
                       return count == 1 ? start + length / 2
                                         : start + side / 2 + index * (length - side) / (count - 1);
                   });
        };
        for (const auto [y, x] : std::views::cartesian_product(centres(box.y, box.height), centres(box.x, box.width))) {
            if (area.isEmpty() || area.contains({.x = x, .y = y})) {
                boxes.push_back(Level0Rect::around({.x = x, .y = y}, side / 2));
            }
        }
        if (boxes.empty()) {
            boxes.push_back(Level0Rect::around(Figure(area).innerPoint(), side / 2));
        }
    }

    QString m_path;
    cv::Size m_size;
    Pixels m_image;
    std::shared_ptr<const Slide> m_slide;
};

/// Sums features, and ends in their mean followed by the scale.
class Mean {
public:
    void add(const cv::Mat1f& rows)
    {
        for (int row = 0; row < rows.rows; ++row, ++m_count) {
            m_sum.resize(rows.cols);
            std::ranges::transform(m_sum, std::span(rows[row], rows.cols), m_sum.begin(), std::plus());
        }
    }

    std::vector<float> withScale(double mpp) const
    {
        std::vector<float> values(m_sum.size(), 0);
        std::ranges::transform(m_sum, values.begin(), [this](double sum) { return static_cast<float>(sum / m_count); });
        values.push_back(static_cast<float>(mpp));
        return values;
    }

private:
    std::vector<double> m_sum;
    int m_count = 0;
};

std::vector<float> embedWholeSlide(const Roi& roi, const Model& encoder, const RoiEmbedding& options,
                                   const JobControl& job)
{
    const Slide slide(roi.path);
    const ScanArea area =
        planWindows(slide, roi.mpp ? Mpp::square(*roi.mpp) : slide.info().mpp, encoder, options.threads, job);
    Mean mean;
    embedTiles(slide, area, engineForScan(slide, area, encoder, options.precision, options.threads, job),
               options.threads, job, [&](const TileFeatures& tiles) { mean.add(tiles.features); });
    const std::vector<float> values = mean.withScale(encoder.mpp);
    return values.size() > 1 ? values : throw Error(roi.path, "no tissue was found, or none can be read");
}

void embedParts(const std::vector<Roi>& rois, const Model& encoder, const RoiEmbedding& options, const JobControl& job,
                const std::function<void(std::size_t, std::vector<float>)>& take)
{
    const OpenSlides slides;
    const auto sample = [&](std::size_t index) {
        const RoiWindows windows(rois[index], encoder, options.isTiled, slides);
        return windows.read(windows.boxes[windows.boxes.size() / 2], job.stop);
    };
    const int count = Engine::sampleCount(encoder, options.precision);
    const bool isFew = options.precision == Precision::Auto && std::ssize(rois) <= count;
    const Engine engine(encoder, isFew ? Precision::Float32 : options.precision,
                        pickSamples(rois.size(), isFew ? 0 : count, options.threads, sample), options.threads, job);
    parallelFor(rois.size(), options.threads, [&](std::size_t index) {
        job.advance("Embedding", static_cast<double>(index) / static_cast<double>(rois.size()));
        const RoiWindows windows(rois[index], encoder, options.isTiled, slides);
        Mean mean;
        for (const auto& boxes : windows.boxes | std::views::chunk(8)) {
            const auto read = [&](const Level0Rect& box) { return windows.read(box, job.stop); };
            mean.add(engine.features(boxes | std::views::transform(read) | std::ranges::to<std::vector>(), job.stop));
        }
        take(index, mean.withScale(windows.seenMpp));
    });
}

} // namespace

RoiFeatures embedRois(const std::vector<Roi>& rois, const Model& encoder, const RoiEmbedding& options,
                      const JobControl& job)
{
    const auto width = static_cast<int>(nn::featureCount(encoder.layout, encoder.pool));
    std::optional<FeatureCache> cache;
    if (options.usesCache) {
        cache.emplace(encoder.identity() + nameOf(options.precision) + (options.isTiled ? "tiled" : "whole"));
    }
    RoiFeatures features{.rows = cv::Mat1f(static_cast<int>(rois.size()), width)};
    std::vector<float> scales(rois.size());
    const auto put = [&](std::size_t index, const std::vector<float>& values) {
        std::copy_n(values.begin(), width, features.rows[static_cast<int>(index)]);
        scales[index] = values.back();
    };
    const auto keep = [&](std::size_t index, const std::vector<float>& values) {
        put(index, values);
        if (cache) {
            cache->keep(rois[index], values);
        }
    };

    std::vector<std::size_t> positions;
    std::vector<Roi> parts;
    for (std::size_t index = 0; index < rois.size(); ++index) {
        throwIfCancelled(job.stop);
        if (const std::vector<float> known = cache ? cache->find(rois[index]) : std::vector<float>();
            std::ssize(known) == width + 1) {
            put(index, known);
            ++features.cached;
        } else if (rois[index].area.isEmpty() && isWholeSlide(rois[index].path)) {
            const auto overall = [&](const Progress& own) {
                job.advance("Embedding slides",
                            (static_cast<double>(index) + own.fraction) / static_cast<double>(rois.size()));
            };
            keep(index, embedWholeSlide(rois[index], encoder, options, {.stop = job.stop, .onProgress = overall}));
        } else {
            positions.push_back(index);
            parts.push_back(rois[index]);
        }
    }
    if (!parts.empty()) {
        embedParts(parts, encoder, options, job,
                   [&](std::size_t part, const std::vector<float>& values) { keep(positions[part], values); });
    }
    std::ranges::sort(scales);
    features.mpp = scales.empty() || scales.front() == 0 ? 0 : scales[scales.size() / 2];
    return features;
}

cv::Mat1d classifyRois(const std::vector<Roi>& rois, const Model& classifier, RoiEmbedding options,
                       const JobControl& job)
{
    requireClassifier(classifier);
    options.isTiled = classifier.provenance["tiled"].toBool(true);
    options.usesCache = false;
    return probabilities(
        applyHead(classifier, embedRois(rois, classifier.encoder(classifier.pool), options, job).rows));
}

QImage pictureOf(const Roi& roi, int longestSide)
{
    const Slide slide(roi.path);
    const Level0Rect box = roi.area.isEmpty() ? slide.info().bounds : roi.area.box();
    const QSize size =
        QSizeF(box.width, box.height).scaled(longestSide, longestSide, Qt::KeepAspectRatio).toSize().expandedTo({1, 1});
    return viewAsImage(slide.read(box, {size.width(), size.height()}).pixels).copy();
}

} // namespace histolens
