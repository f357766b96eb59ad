#include "core/render/upright_tiles.h"

#include <opencv2/core/hal/intrin.hpp>

namespace histolens {
namespace {

constexpr int weightBits = 8;
constexpr int whole = 1 << weightBits;
constexpr int pixelsAtOnce = 4;

/// A screen pixel lies between source pixel `index` and the next, which has `weight` of it.
struct Tap {
    int index = 0;
    int weight = 0;
};

Tap tapAt(int screen, double scale, double shift, int first, int count)
{
    const int position = cvRound(whole * std::clamp((screen + 0.5 - shift) / scale - 0.5 - first, 0.0, count - 1.0));
    return {.index = position / whole, .weight = position % whole};
}

void blendRows(const uchar* upper, const uchar* lower, int weight, uchar* __restrict out, int bytes)
{
    const auto ofLower = static_cast<std::uint16_t>(weight);
    const auto ofUpper = static_cast<std::uint16_t>(whole - weight);
    for (int i = 0; i < bytes; ++i) {
        out[i] = static_cast<std::uint16_t>(upper[i] * ofUpper + lower[i] * ofLower + whole / 2) >> weightBits;
    }
}

/// Rows of a chunk are too short for the processor to guess the next one, and waiting for memory is most of the time.
void prefetch([[maybe_unused]] const uchar* first, [[maybe_unused]] int bytes)
{
#ifdef __GNUC__
    constexpr int cacheLine = 64;
    for (int offset = 0; offset < bytes; offset += cacheLine) {
        __builtin_prefetch(first + offset);
    }
#endif
}

/// Resamples rows to the width of a chunk.
class RowScaler {
public:
    RowScaler(const QRect& chunk, cv::Rect area, const QTransform& toScreen) : m_width(chunk.width())
    {
        const std::size_t padded = cv::alignSize(m_width, pixelsAtOnce);
        m_offsets.resize(padded);
        m_weights.resize(padded);
        for (int x = 0; x < m_width; ++x) {
            const Tap tap = tapAt(chunk.x() + x, toScreen.m11(), toScreen.dx(), area.x, area.width);
            m_offsets[x] = tap.index * Colour::channels;
            std::fill_n(m_weights[x].begin(), Colour::channels, whole - tap.weight);
            std::fill_n(m_weights[x].rbegin(), Colour::channels, tap.weight);
        }
    }

    /// `row` has one pixel to spare at its end.
    void scale(const uchar* row, uchar* out) const
    {
        const int* offsets = m_offsets.data();
        const Weights* weights = m_weights.data();
        const auto weighted = [=](int x) {
            return cv::v_mul_wrap(cv::v_load_expand(row + offsets[x]), cv::v_load(weights[x].data()));
        };
        const auto twoPixels = [=](int x) {
            const cv::v_uint16x8 left = weighted(x);
            const cv::v_uint16x8 right = weighted(x + 1);
            return cv::v_add_wrap(cv::v_combine_low(left, right), cv::v_combine_high(left, right));
        };
        const auto fourPixels = [=](int x) { return cv::v_rshr_pack<weightBits>(twoPixels(x), twoPixels(x + 2)); };
        int x = 0;
        for (const int width = m_width; x + pixelsAtOnce <= width; x += pixelsAtOnce, out += sizeof(cv::v_uint8x16)) {
            cv::v_store(out, fourPixels(x));
        }
        if (x < m_width) {
            std::array<uchar, sizeof(cv::v_uint8x16)> rest{};
            cv::v_store(rest.data(), fourPixels(x));
            std::copy_n(rest.begin(), (m_width - x) * Colour::channels, out);
        }
    }

private:
    using Weights = std::array<std::uint16_t, std::size_t{2} * Colour::channels>;

    int m_width;
    std::vector<int> m_offsets;
    std::vector<Weights> m_weights;
};

} // namespace

bool drawUprightTiles(Pixels& frame, const QRect& chunk, const Slide& slide, int level, cv::Rect area,
                      const QTransform& levelToScreen)
{
    const Level& grid = slide.pyramid()[level];
    area &= cv::Rect({}, grid.size);
    const cv::Rect range = grid.tilesOver(area);
    std::vector<Pixels> tiles(range.area());
    for (int i = 0; i < range.area(); ++i) {
        tiles[i] = slide.cachedDisplayTile(level, range.tl() + cv::Point(i % range.width, i / range.width));
        if (tiles[i].empty()) {
            return false;
        }
    }
    const auto pixelAt = [&](int column, int x, int y) {
        const int index = (y / grid.tileSize.height - range.y) * range.width + column - range.x;
        return tiles[index].ptr(y % grid.tileSize.height, x - column * grid.tileSize.width);
    };

    const RowScaler scaler(chunk, area, levelToScreen);
    Pixels blended(1, area.width + 1, Colour());
    for (int y = chunk.top(); y <= chunk.bottom(); ++y) {
        const Tap tap = tapAt(y, levelToScreen.m22(), levelToScreen.dy(), area.y, area.height);
        const int upper = area.y + tap.index;
        const int lower = std::min(upper + 1, area.br().y - 1);
        for (int column = range.x; column < range.br().x; ++column) {
            const int left = std::max(area.x, column * grid.tileSize.width);
            const int right = std::min(area.br().x, (column + 1) * grid.tileSize.width);
            const int bytes = (right - left) * Colour::channels;
            for (const int ahead : {4, 5}) {
                prefetch(pixelAt(column, left, std::min(upper + ahead, area.br().y - 1)), bytes);
            }
            blendRows(pixelAt(column, left, upper), pixelAt(column, left, lower), tap.weight,
                      blended.ptr(0, left - area.x), bytes);
        }
        prefetch(frame.ptr(std::min(y + 2, chunk.bottom()), chunk.x()), chunk.width() * Colour::channels);
        scaler.scale(blended.data, frame.ptr(y, chunk.x()));
    }
    return true;
}

} // namespace histolens
