#include "core/detect/windows.h"

#include "core/engine/samples.h"
#include <opencv2/geometry.hpp>

namespace histolens {

Level0Rect windowsBox(const HeatmapGrid& grid, const Model& model, cv::Rect cells)
{
    const double overhang = (model.windowPx - model.stridePx) / 2.0 / model.stridePx;
    return grid.toSlide(
        cv::Rect2d(cells.x - overhang, cells.y - overhang, cells.width + 2 * overhang, cells.height + 2 * overhang));
}

Region readWindowsBox(const Slide& slide, const HeatmapGrid& grid, const Model& model, cv::Rect cells,
                      const std::stop_token& stop)
{
    const int overlap = model.windowPx - model.stridePx;
    return slide.read(windowsBox(grid, model, cells), cells.size() * model.stridePx + cv::Size(overlap, overlap), stop);
}

Windows readWindows(const Slide& slide, const HeatmapGrid& grid, const Model& model, std::span<const cv::Point> cells,
                    const std::stop_token& stop)
{
    cv::Rect all;
    for (const cv::Point& cell : cells) {
        all |= cv::Rect(cell, cv::Size(1, 1));
    }
    const Region region = readWindowsBox(slide, grid, model, all, stop);
    Windows windows;
    for (const cv::Point& cell : cells) {
        const cv::Rect window((cell - all.tl()) * model.stridePx, cv::Size(model.windowPx, model.windowPx));
        if (std::ranges::any_of(region.unreadable, [&](const cv::Rect& lost) { return !(lost & window).empty(); })) {
            windows.unreadable.push_back(cell);
        } else {
            windows.cells.push_back(cell);
            windows.pixels.push_back(region.pixels(window));
        }
    }
    return windows;
}

int partSide(const Model& model)
{
    return std::clamp(800 / model.windowPx / (model.orientations > 1 ? 2 : 1), 1, 8);
}

std::vector<BlockPart> partsOf(int block, const cv::Mat1b& wanted, int side)
{
    const cv::Rect extent = cv::boundingRect(wanted);
    std::vector<BlockPart> parts;
    for (int y = extent.y / side * side; y < extent.br().y; y += side) {
        for (int x = extent.x / side * side; x < extent.br().x; x += side) {
            const cv::Rect square = cv::Rect(x, y, side, side) & extent;
            if (const int count = cv::countNonZero(wanted(square)); count > 0) {
                parts.push_back(
                    {.block = block, .cells = cv::boundingRect(wanted(square).clone()) + square.tl(), .wanted = count});
            }
        }
    }
    return parts;
}

Engine engineForScan(const Slide& slide, const ScanArea& area, const Model& model, Precision requested, int threads,
                     const JobControl& job)
{
    std::vector<cv::Point> tissue;
    cv::findNonZero(area.tissue, tissue);
    if (tissue.empty()) {
        tissue.emplace_back(area.tissue.size() / 2);
    }
    // In one pass, a few larger images hold more windows for less reading.
    const cv::Size cells = model.scansInOnePass() ? cv::Size(6, 6) : cv::Size(1, 1);
    const int count = Engine::sampleCount(model, requested) / (model.scansInOnePass() ? 5 : 1);
    const auto read = [&](std::size_t index) {
        const Region region =
            readWindowsBox(slide, area.grid, model, {tissue[index] * area.cellsPerMaskPixel(), cells}, job.stop);
        return region.pixels;
    };
    return {model, requested, pickSamples(tissue.size(), count, threads, read), threads, job};
}

} // namespace histolens
