#include "core/render/max_pyramid.h"

#include <opencv2/imgproc.hpp>
#include <set>

namespace histolens {
namespace {

/// On screen, in pixels. A smaller cell could fall between pixels.
constexpr double leastCellSide = 1.5;
constexpr double smoothCellSide = 3;

cv::Mat1b halveByMaximum(const cv::Mat1b& fine)
{
    cv::Mat1b half(fine.size() / 2);
    for (int y = 0; y < half.rows; ++y) {
        const uchar* upper = fine[2 * y];
        const uchar* lower = fine[2 * y + 1];
        uchar* row = half[y];
        for (std::ptrdiff_t x = 0, width = half.cols; x < width; ++x) {
            // NOLINTNEXTLINE(modernize-min-max-use-initializer-list): a list is not vectorised
            row[x] = std::max(std::max(upper[2 * x], upper[2 * x + 1]), std::max(lower[2 * x], lower[2 * x + 1]));
        }
    }
    return half;
}

} // namespace

MaxPyramid::MaxPyramid(const HeatmapGrid& grid) : m_grid(grid)
{
    for (HeatmapGrid level{.size = grid.size};; level.size = (level.size + cv::Size(1, 1)) / 2) {
        m_levels.push_back({.grid = level, .blocks = std::vector<cv::Mat1b>(level.blocks().area())});
        if (level.size.area() <= 1) {
            break;
        }
    }
}

cv::Mat1b MaxPyramid::Plane::read(cv::Rect cells) const
{
    cv::Mat1b bytes = cv::Mat1b::zeros(cells.size());
    for (const int index : grid.blocksOver(cells)) {
        if (!blocks[index].empty()) {
            const cv::Rect place = grid.blockCells(index);
            const cv::Rect shared = place & cells;
            blocks[index](shared - place.tl()).copyTo(bytes(shared - cells.tl()));
        }
    }
    return bytes;
}

void MaxPyramid::setBlocks(const std::vector<int>& blocks, const std::function<cv::Mat1b(int)>& bytesOf)
{
    std::set<int> changed;
    for (const int block : blocks) {
        const cv::Mat1b bytes = bytesOf(block);
        cv::Mat1b& stored = m_levels.front().blocks[block];
        const bool isBlank = bytes.empty() || !cv::hasNonZero(bytes);
        if (!isBlank || !stored.empty()) {
            stored = isBlank ? cv::Mat1b() : bytes;
            changed.insert(block);
        }
    }
    for (std::size_t level = 1; level < m_levels.size(); ++level) {
        const Plane& fine = m_levels[level - 1];
        Plane& coarse = m_levels[level];
        std::set<int> parents;
        for (const int block : changed) {
            const cv::Point place = fine.grid.blockPlace(block);
            parents.insert(coarse.grid.blockAt({place.x / 2, place.y / 2}));
        }
        for (const int block : parents) {
            const cv::Rect cells = coarse.grid.blockCells(block);
            coarse.blocks[block] = halveByMaximum(fine.read({cells.tl() * 2, cells.size() * 2}));
        }
        changed = std::move(parents);
    }
}

MaxPyramid::Patch MaxPyramid::patch(const QTransform& screenToSlide, const QRect& area) const
{
    QTransform toCells = QTransform::fromTranslate(area.x(), area.y()) * screenToSlide *
                         QTransform::fromTranslate(-m_grid.origin.x, -m_grid.origin.y) *
                         QTransform::fromScale(1 / m_grid.step.width, 1 / m_grid.step.height);
    const auto cellSide = [&] { return 1 / std::sqrt(std::abs(toCells.determinant())); };
    std::size_t level = 0;
    for (; cellSide() < leastCellSide && level + 1 < m_levels.size(); ++level) {
        toCells *= QTransform::fromScale(0.5, 0.5);
    }
    const QRect cells = toCells.mapRect(QRectF({}, area.size())).toAlignedRect().adjusted(-2, -2, 2, 2);

    Patch patch;
    patch.m_cells = m_levels[level].read({cells.x(), cells.y(), cells.width(), cells.height()});
    double least = 0;
    double most = 0;
    cv::minMaxIdx(patch.m_cells, &least, &most);
    patch.least = static_cast<uchar>(least);
    patch.most = static_cast<uchar>(most);
    // OpenCV puts whole numbers at the centres of pixels, and Qt at their corners.
    const QPointF first = toCells.map(QPointF(0.5, 0.5)) - cells.topLeft() - QPointF(0.5, 0.5);
    patch.m_screenToCells = {toCells.m11(), toCells.m21(), first.x(), toCells.m12(), toCells.m22(), first.y()};
    patch.m_screenSize = {area.width(), area.height()};
    patch.m_cellSide = cellSide();
    return patch;
}

cv::Mat1b MaxPyramid::Patch::onScreen(bool smooth) const
{
    if (least == most) {
        return {m_screenSize, most};
    }
    cv::Mat1b bytes;
    if (!smooth || m_cellSide < smoothCellSide) {
        cv::warpAffine(m_cells, bytes, m_screenToCells, m_screenSize, cv::INTER_NEAREST | cv::WARP_INVERSE_MAP,
                       cv::BORDER_REPLICATE);
        return bytes;
    }
    // Warping is slow and enlarging is quick, so only a few samples of each cell are warped, with one to spare all
    // round.
    const int step = std::clamp(cvRound(m_cellSide / 2.5), 1, 8);
    const double first = (step - 1) / 2.0 - step;
    const cv::Size samples = m_screenSize / step + cv::Size(3, 3);
    cv::Mat1b sparse;
    cv::warpAffine(m_cells, sparse, m_screenToCells * cv::Matx33d(step, 0, first, 0, step, first, 0, 0, 1), samples,
                   cv::INTER_LINEAR | cv::WARP_INVERSE_MAP, cv::BORDER_REPLICATE);
    cv::resize(sparse, bytes, samples * step, 0, 0, cv::INTER_LINEAR);
    return bytes(cv::Rect({step, step}, m_screenSize));
}

} // namespace histolens
