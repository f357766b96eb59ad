#include "core/detect/scan_plan.h"

#include "core/base/error.h"
#include "core/job/parallel.h"
#include "core/slide/tissue_mask.h"
#include <opencv2/imgproc.hpp>

namespace histolens {
namespace {

/// Enlarging further than this invents the nuclear detail that the model reads.
constexpr double coarsestRatio = 1.6;
/// A stored level this close to the model's scale is used as it is. Training zooms far more.
constexpr double levelSnap = 0.01;
constexpr double maxAreaMm2 = 6000; // a whole-mount slide has 3,750

Mpp usableScale(const Slide& slide, std::optional<Mpp> mpp, const Model& model)
{
    if (model.mpp == 0) {
        throw Error(
            model.path,
            "this model has no scale, which a slide needs; give its µm/px with --model-mpp, or in the Models panel");
    }
    if (!mpp) {
        throw Error(slide.path(), "it states no believable scale, which the scan needs; give its µm/px with --mpp, "
                                  "or with Set Scale in the window");
    }
    if (std::max(mpp->x, mpp->y) > coarsestRatio * model.mpp) {
        throw Error(slide.path(), QString("at %1 µm/px it is too coarse for this model, which works at %2 µm/px")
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

/// Tissue is looked for at about this scale.
constexpr double overviewUm = 15.5;

/// A power of two, so that it divides a block.
int cellsPerMaskPixel(const Model& model)
{
    const double cellUm = model.mpp * model.stridePx;
    return model.scansInOnePass() ? 2 : 1 << std::clamp(cvRound(std::log2(overviewUm / cellUm)), 0, 4);
}

HeatmapGrid layGrid(const SlideInfo& info, Mpp mpp, const Model& model)
{
    cv::Size2d downsample(model.mpp / mpp.x, model.mpp / mpp.y);
    if (!model.scansInOnePass()) {
        // A window spans whole pixels of level 0, as in other tools.
        downsample = cv::Size2d(cv::Size(downsample * static_cast<double>(model.windowPx))) /
                     static_cast<double>(model.windowPx);
    }
    for (const Level& level : info.levels) {
        const auto isClose = [&](double wanted) { return std::abs(level.downsample / wanted - 1) <= levelSnap; };
        if (isClose(downsample.width) && isClose(downsample.height)) {
            downsample = {level.downsample, level.downsample};
        }
    }
    const cv::Size2d step = downsample * static_cast<double>(model.stridePx);
    const int unit = cellsPerMaskPixel(model);
    const auto alignDown = [unit](double at, double side) { return std::floor(at / (unit * side)) * unit * side; };
    const auto cellsTo = [unit](double length, double side) { return cvCeil(length / (unit * side)) * unit; };
    const Level0Rect& bounds = info.bounds;
    const Level0Point origin{.x = alignDown(bounds.x, step.width), .y = alignDown(bounds.y, step.height)};
    return {.origin = origin,
            .step = step,
            .size = {cellsTo(bounds.x + bounds.width - origin.x, step.width),
                     cellsTo(bounds.y + bounds.height - origin.y, step.height)},
            .cellUm = std::sqrt(step.width * mpp.x * step.height * mpp.y)};
}

} // namespace

Pixels readOverview(const Slide& slide, const HeatmapGrid& grid, cv::Size size, int threads, const JobControl& job)
{
    const double cells = static_cast<double>(grid.size.width) / size.width;
    const Level pieces{.size = size, .tileSize = {256, 256}};
    const cv::Size count = pieces.tilesOver({{}, pieces.size}).size();
    Pixels overview(pieces.size);
    parallelFor(count.area(), threads, [&](std::size_t index) {
        job.advance("Finding tissue", static_cast<double>(index) / count.area());
        const cv::Rect piece =
            pieces.tileArea({static_cast<int>(index % count.width), static_cast<int>(index / count.width)});
        const Level0Rect area =
            grid.toSlide(cv::Rect2d(cv::Point2d(piece.tl()) * cells, cv::Size2d(piece.size()) * cells));
        slide.read(area, piece.size(), job.stop).pixels.copyTo(overview(piece));
    });
    return overview;
}

ScanArea planWindows(const Slide& slide, std::optional<Mpp> mpp, const Model& model, int threads, const JobControl& job)
{
    const HeatmapGrid grid = layGrid(slide.info(), usableScale(slide, mpp, model), model);
    const int unit = cellsPerMaskPixel(model);
    const int pixelsPerCell = model.scansInOnePass() ? 1 : std::max(1, cvRound(grid.cellUm / overviewUm));
    const Pixels overview = readOverview(slide, grid, grid.size / unit * pixelsPerCell, threads, job);
    if (looksFluorescent(overview)) {
        throw Error(slide.path(), "its dark background marks it as a fluorescence slide, and the detector "
                                  "needs a bright-field one");
    }
    cv::Mat1b tissue = findTissue(overview, grid.cellUm * unit / pixelsPerCell);
    if (pixelsPerCell > 1) {
        // A probe has never seen bare glass, and may take it for anything.
        cv::Mat1f shares;
        withoutGlassRim(tissue, overview, grid.cellUm / pixelsPerCell).convertTo(shares, CV_32F);
        cv::resize(shares, shares, grid.size / unit, 0, 0, cv::INTER_AREA);
        tissue = shares > 0;
    }

    return {.grid = grid, .tissue = tissue};
}

void requireClassifier(const Model& model)
{
    if (model.classes.isEmpty()) {
        throw Error(model.name, "this model is an encoder with no classes; `histolens probe` fits a classifier on it");
    }
}

ScanArea planScan(const Slide& slide, std::optional<Mpp> mpp, const Model& model, int threads, const JobControl& job)
{
    requireClassifier(model);
    if (model.classes.size() > Model::maxMappedClasses) {
        throw Error(model.name, QString("this model has %1 classes, and a scan maps %2 at most")
                                    .arg(model.classes.size())
                                    .arg(Model::maxMappedClasses));
    }
    return planWindows(slide, mpp, model, threads, job);
}

} // namespace histolens
