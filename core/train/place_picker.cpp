#include "core/train/place_picker.h"

#include <algorithm>

namespace histolens {

PlacePicker::PlacePicker(const cv::Mat1b& mask, const Level0Rect& box) : m_box(box), m_size(mask.size())
{
    std::uint32_t total = 0;
    for (int y = 0; y < mask.rows; ++y) {
        const uchar* row = mask[y];
        for (int x = 0; x < mask.cols; ++x) {
            total += row[x] != 0 ? 1 : 0;
            if (row[x] != 0 && (x + 1 == mask.cols || row[x + 1] == 0)) {
                m_runs.push_back({.last = {x, y}, .total = total});
            }
        }
    }
}

Level0Point PlacePicker::draw(Random& random) const
{
    const auto number = static_cast<std::uint32_t>(random() % m_runs.back().total);
    const auto& [last, total] = *std::ranges::upper_bound(m_runs, number, {}, &Run::total);
    const double x = last.x - static_cast<int>(total - 1 - number) + unitRandom(random);
    const double y = last.y + unitRandom(random);
    return {.x = m_box.x + x * m_box.width / m_size.width, .y = m_box.y + y * m_box.height / m_size.height};
}

} // namespace histolens
