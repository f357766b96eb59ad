#include "core/train/region_examples.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/image/image_file.h"
#include "core/job/parallel.h"
#include "core/slide/tissue_mask.h"
#include <QImageReader>
#include <opencv2/imgproc.hpp>

namespace histolens {

RegionSides sidesOfRois(const QString& folder, const JobControl& job)
{
    const QStringList paths = expandFolders({folder}, imageSuffixes());
    std::vector<double> sides;
    for (const QString& path : paths) {
        job.advance("Measuring the ROIs", static_cast<double>(sides.size()) / static_cast<double>(paths.size()));
        const QSize size = QImageReader(path).size(); // from the header alone
        sides.push_back(std::sqrt(size.isValid() ? 1.0 * size.width() * size.height()
                                                 : static_cast<double>(readImage(path).total())));
    }
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(sides, mean, deviation);
    return {.mean = mean[0], .deviation = deviation[0]};
}

double variationOf(const Pixels& image)
{
    cv::Mat grey;
    cv::cvtColor(image, grey, cv::COLOR_BGRA2GRAY);
    cv::Scalar mean;
    cv::Scalar deviation;
    cv::meanStdDev(grey, mean, deviation);
    return deviation[0] / std::max(mean[0], 1.0);
}

RegionExamples::RegionExamples(const QStringList& slides, const Options& options, const JobControl& job)
    : m_options(options), m_sources(slides.size())
{
    parallelFor(m_sources.size(), options.threads, [&](std::size_t index) {
        job.advance("Finding tissue", static_cast<double>(index) / static_cast<double>(m_sources.size()));
        const auto slide = m_open[slides[static_cast<qsizetype>(index)]];
        const Level0Rect& bounds = slide->info().bounds;
        const double mpp = slide->info().mpp ? slide->info().mpp->mean() : options.slideMpp.value_or(0);
        if (mpp == 0 && !options.sides) {
            throw Error(slide->path(),
                        "it states no scale; give that with --mpp, or the regions' size with --side or --rois");
        }
        // Bare glass would fail the test of variation anyway, and reading it would take most of the time.
        QImage picture = slide->thumbnail(2048, job.stop);
        const double pictureMpp = bounds.width / picture.width() * (mpp > 0 ? mpp : 0.25);
        const double side = options.windowPx * options.mpp / mpp;
        m_sources[index] = {.path = slide->path(),
                            .tissue = PlacePicker(findTissue(viewAsPixels(picture), std::max(pictureMpp, 2.0)), bounds),
                            .sides = options.sides.value_or(RegionSides{.mean = side, .deviation = side / 5}),
                            .mpp = mpp};
    });
    std::erase_if(m_sources, [](const Source& source) { return source.tissue.isEmpty(); });
    if (m_sources.empty()) {
        throw Error(slides.join(", "), "no tissue was found");
    }
    const Source& coarsest = *std::ranges::max_element(m_sources, {}, &Source::mpp);
    m_mpp = coarsest.mpp * coarsest.sides.mean / options.windowPx;
}

RegionExamples::Candidate RegionExamples::candidate(Random& random) const
{
    const Source& source = anyOf(m_sources, random);
    const auto slide = m_open[source.path];
    const Level0Rect& bounds = slide->info().bounds;
    // Sides that cannot be are drawn again, or the distribution's tails would heap up at its ends.
    const double most = std::min(bounds.width, bounds.height);
    const double least = std::min(most, source.sides.mean / 8);
    double side = 0;
    for (int attempt = 0; attempt < 20 && (side < least || side > most); ++attempt) {
        side = source.sides.mean + source.sides.deviation * std::normal_distribution()(random);
    }
    side = std::clamp(side, least, most);
    Level0Rect box = Level0Rect::around(source.tissue.draw(random), side / 2);
    box.x = std::clamp(box.x, bounds.x, std::max(bounds.x, bounds.right() - side));
    box.y = std::clamp(box.y, bounds.y, std::max(bounds.y, bounds.bottom() - side));
    const Region region = slide->read(box, {m_options.windowPx, m_options.windowPx});
    return {.window = region.pixels,
            .box = box,
            .isKept = region.unreadable.empty() && variationOf(region.pixels) > m_options.leastVariation};
}

Pixels RegionExamples::draw(int /*label*/, Random& random) const
{
    for (int attempt = 0; attempt < 500; ++attempt) {
        if (const Candidate region = candidate(random); region.isKept) {
            return region.window;
        }
    }
    throw Error(QString("hardly any region of these slides has a variation above %1; lower --variation")
                    .arg(m_options.leastVariation));
}

} // namespace histolens
