#include "core/detect/heatmap.h"

#include <opencv2/core.hpp>

namespace histolens {

std::vector<int> HeatmapGrid::blocksOver(cv::Rect cells) const
{
    cells &= cv::Rect({}, size);
    std::vector<int> found;
    for (int row = cells.y / blockSide; !cells.empty() && row * blockSide < cells.br().y; ++row) {
        for (int column = cells.x / blockSide; column * blockSide < cells.br().x; ++column) {
            found.push_back(blockAt({column, row}));
        }
    }
    return found;
}

cv::Mat1f Heatmap::read(cv::Rect cells) const
{
    cv::Mat1f logits(cells.size(), notAnalysed);
    for (const int index : m_grid.blocksOver(cells)) {
        if (!block(index).empty()) {
            const cv::Rect place = m_grid.blockCells(index);
            const cv::Rect shared = place & cells;
            block(index)(shared - place.tl()).copyTo(logits(shared - cells.tl()));
        }
    }
    return logits;
}

float Heatmap::logitAt(Level0Point point) const
{
    const cv::Point2d cell = m_grid.toCells(point);
    const bool isInside = cv::Rect2d({}, cv::Size2d(m_grid.size)).contains(cell);
    return isInside ? read({cvFloor(cell.x), cvFloor(cell.y), 1, 1})(0, 0) : notAnalysed;
}

std::vector<int> Heatmap::blocksChangedSince(const Heatmap& earlier) const
{
    std::vector<int> changed;
    for (int index = 0; index < blockCount(); ++index) {
        if (earlier.grid() != m_grid || earlier.block(index).data != block(index).data) {
            changed.push_back(index);
        }
    }
    return changed;
}

cv::Mat1b analysedCells(const cv::Mat1f& logits)
{
    return logits >= std::numeric_limits<float>::lowest();
}

cv::Mat1b unreadableCells(const cv::Mat1f& logits)
{
    return logits < std::numeric_limits<float>::lowest();
}

} // namespace histolens
