#include "core/detect/scan_plan.h"

#include "core/base/error.h"
#include "core/job/parallel.h"
#include "core/slide/tissue_mask.h"

namespace histolens {
namespace {

/// Enlarging further than this invents the nuclear detail that the model reads.
constexpr double coarsestRatio = 1.6;
/// A stored level this close to the model's scale is used as it is. Training zooms far more.
constexpr double levelSnap = 0.01;
constexpr double maxAreaMm2 = 6000; // a whole-mount slide has 3,750

Mpp usableScale(const Slide& slide, std::optional<Mpp> mpp, const Model& model)
{
    if (!mpp) {
        throw Error(slide.path(), "it states no believable scale, which the scan needs; give its µm/px with --mpp, "
                                  "or with Set Scale in the window");
    }
    if (std::max(mpp->x, mpp->y) > coarsestRatio * model.mpp) {
        throw Error(slide.path(), QString("at %1 µm/px it is too coarse for this detector, which works at %2 µm/px")
                                      .arg(mpp->mean(), 0, 'g', 4)
                                      .arg(model.mpp));
    }
    const Level0Rect& bounds = slide.info().bounds;
    if (const double area = bounds.width * mpp->x * bounds.height * mpp->y * 1e-6; area > maxAreaMm2) {
        throw Error(slide.path(), QString("at %1 µm/px it would cover %2 mm², and the limit is %3; check its scale")
                                      .arg(mpp->mean())
                                      .arg(qRound64(area))
                                      .arg(maxAreaMm2));
    }
    return *mpp;
}

HeatmapGrid layGrid(const SlideInfo& info, Mpp mpp, double modelMpp)
{
    cv::Size2d downsample(modelMpp / mpp.x, modelMpp / mpp.y);
    for (const Level& level : info.levels) {
        const auto isClose = [&](double wanted) { return std::abs(level.downsample / wanted - 1) <= levelSnap; };
        if (isClose(downsample.width) && isClose(downsample.height)) {
            downsample = {level.downsample, level.downsample};
        }
    }
    const cv::Size2d step = downsample * double{nn::InvariantLayout::stridePx};
    constexpr int unit = ScanArea::cellsPerMaskPixel;
    const auto alignDown = [](double at, double side) { return std::floor(at / (unit * side)) * unit * side; };
    const auto cellsTo = [](double length, double side) { return cvCeil(length / (unit * side)) * unit; };
    const Level0Rect& bounds = info.bounds;
    const Level0Point origin{.x = alignDown(bounds.x, step.width), .y = alignDown(bounds.y, step.height)};
    return {.origin = origin,
            .step = step,
            .size = {cellsTo(bounds.x + bounds.width - origin.x, step.width),
                     cellsTo(bounds.y + bounds.height - origin.y, step.height)},
            .cellUm = std::sqrt(step.width * mpp.x * step.height * mpp.y)};
}

/// Read in pieces, so that memory stays small even when the slide has no coarse level.
Pixels readOverview(const Slide& slide, const HeatmapGrid& grid, int threads, const JobControl& job)
{
    constexpr int unit = ScanArea::cellsPerMaskPixel;
    const Level pieces{.size = grid.size / unit, .tileSize = {256, 256}};
    const cv::Size count = pieces.tilesOver({{}, pieces.size}).size();
    Pixels overview(pieces.size);
    parallelFor(count.area(), threads, [&](std::size_t index) {
        job.advance("Finding tissue", static_cast<double>(index) / count.area());
        const cv::Rect piece =
            pieces.tileArea({static_cast<int>(index % count.width), static_cast<int>(index / count.width)});
        const Level0Rect area = grid.toSlide(cv::Rect(piece.tl() * unit, piece.size() * unit));
        slide.read(area, piece.size(), job.stop).pixels.copyTo(overview(piece));
    });
    return overview;
}

} // namespace

ScanArea planScan(const Slide& slide, std::optional<Mpp> mpp, const Model& model, int threads, const JobControl& job)
{
    const HeatmapGrid grid = layGrid(slide.info(), usableScale(slide, mpp, model), model.mpp);
    const Pixels overview = readOverview(slide, grid, threads, job);
    if (looksFluorescent(overview)) {
        throw Error(slide.path(), "its dark background marks it as a fluorescence slide, and the detector "
                                  "needs a bright-field one");
    }
    return {.grid = grid, .tissue = findTissue(overview, grid.cellUm * ScanArea::cellsPerMaskPixel)};
}

} // namespace histolens
