#include "core/render/heat_picture.h"

#include "core/base/logit.h"

#include <opencv2/core.hpp>

namespace histolens {
namespace {

template <typename Convert>
cv::Mat1b toBytes(const cv::Mat1f& logits, Convert convert)
{
    cv::Mat1b bytes(logits.size());
    for (int y = 0; y < logits.rows; ++y) {
        std::transform(logits[y], logits[y] + logits.cols, bytes[y], convert);
    }
    return bytes;
}

uchar scoreByte(float logit)
{
    return std::isfinite(logit) ? HeatPicture::byteOf(scoreOf(logit)) : 0;
}

uchar stateByte(float logit)
{
    if (std::isnan(logit)) {
        return HeatPicture::NotAnalysed;
    }
    return logit == Heatmap::unreadable ? HeatPicture::Unreadable : HeatPicture::Analysed;
}

} // namespace

void HeatPicture::update(const Heatmap& map)
{
    if (map.grid() != m_map.grid()) {
        m_scores = m_states = MaxPyramid(map.grid());
    }
    const std::vector<int> changed = map.blocksChangedSince(m_map);
    m_map = map;
    if (!changed.empty()) {
        m_scores.setBlocks(changed, [&](int block) { return toBytes(map.block(block), scoreByte); });
        m_states.setBlocks(changed, [&](int block) { return toBytes(map.block(block), stateByte); });
    }
}

} // namespace histolens
