#include "core/slide/slide.h"

#include "core/base/error.h"
#include "core/image/resample.h"
#include "core/image/stripes.h"
#include "core/job/job_control.h"
#include "core/slide/open_source.h"

#include <atomic>
#include <opencv2/imgproc.hpp>

namespace histolens {
namespace {

/// A level of 4.0001 must serve a request for 4.
constexpr double levelTolerance = 1.01;

quint64 nextSlideId()
{
    static std::atomic<quint64> last = 0;
    return ++last;
}

/// The whole pixels that `rect` touches once `box` is stretched over an image of `size`.
cv::Rect stretched(const cv::Rect& rect, const cv::Rect2d& box, cv::Size size)
{
    const double scaleX = size.width / box.width;
    const double scaleY = size.height / box.height;
    const cv::Point first(cvFloor((rect.x - box.x) * scaleX), cvFloor((rect.y - box.y) * scaleY));
    const cv::Point last(cvCeil((rect.br().x - box.x) * scaleX), cvCeil((rect.br().y - box.y) * scaleY));
    return cv::Rect(first, last) & cv::Rect({}, size);
}

Region resized(Region source, const cv::Rect2d& box, Pixels pixels)
{
    for (cv::Rect& rect : source.unreadable) {
        rect = stretched(rect, box, pixels.size());
    }
    std::erase_if(source.unreadable, [](const cv::Rect& rect) { return rect.empty(); });
    return {.pixels = std::move(pixels), .unreadable = std::move(source.unreadable)};
}

} // namespace

Slide::Slide(const QString& path)
    : m_path(path), m_source(openSource(path)), m_id(nextSlideId()), m_toDisplay(info().iccProfile)
{
    const std::vector<Level>& stored = info().levels;
    for (int index = 0; index < std::ssize(stored); ++index) {
        m_pyramid.push_back(stored[index]);
        m_storedLevel.emplace_back(index);
        const auto leavesGap = [&](const Level& level) {
            return index + 1 < std::ssize(stored) ? stored[index + 1].downsample > 3 * level.downsample
                                                  : level.tilesOver({{}, level.size}).size() != cv::Size(1, 1);
        };
        while (leavesGap(m_pyramid.back())) {
            Level half = m_pyramid.back();
            half.size = {(half.size.width + 1) / 2, (half.size.height + 1) / 2};
            half.downsample *= 2;
            m_pyramid.push_back(half);
            m_storedLevel.emplace_back();
        }
    }
}

Slide::~Slide()
{
    TileCache::shared().forgetSlide(m_id);
}

Region Slide::read(const Level0Rect& area, cv::Size size, const std::stop_token& stop) const
{
    const int level = levelFor(std::min(area.width / size.width, area.height / size.height));
    const double downsample = m_pyramid[level].downsample;
    const cv::Rect2d box(area.x / downsample, area.y / downsample, area.width / downsample, area.height / downsample);
    const cv::Rect whole(cv::Point(box.tl()), size);
    if (cv::norm(box.tl() - cv::Point2d(whole.tl())) + cv::norm(box.br() - cv::Point2d(whole.br())) < 1e-3) {
        return readLevel(level, whole, stop);
    }
    const cv::Rect reach = resampleReach(box, size);
    const cv::Rect2d boxInReach = box - cv::Point2d(reach.tl());
    const Region source = readLevel(level, reach, stop);
    return resized(source, boxInReach, resample(source.pixels, boxInReach, size));
}

/// A halved level serves only with room for resampling on top, which keeps results close to Pillow's.
int Slide::levelFor(double downsample) const
{
    int best = 0;
    for (int level = 0; level < std::ssize(m_pyramid); ++level) {
        if (m_pyramid[level].downsample * (m_storedLevel[level] ? 1 : 2) <= downsample * levelTolerance) {
            best = level;
        }
    }
    return best;
}

Region Slide::readLevel(int level, cv::Rect area, const std::stop_token& stop) const
{
    const Level& grid = m_pyramid[level];
    Region region{.pixels = Pixels(area.size())};
    if ((area & cv::Rect({}, grid.size)) != area) {
        region.pixels = info().background;
    }
    const cv::Rect tiles = grid.tilesOver(area);
    for (int row = tiles.y; row < tiles.br().y; ++row) {
        for (int column = tiles.x; column < tiles.br().x; ++column) {
            const Region part = tile(level, {column, row}, stop);
            const cv::Rect place = grid.tileArea({column, row});
            const cv::Rect shared = place & area;
            part.pixels(shared - place.tl()).copyTo(region.pixels(shared - area.tl()));
            for (const cv::Rect& rect : part.unreadable) {
                if (const cv::Rect inside = (rect + place.tl()) & area; !inside.empty()) {
                    region.unreadable.push_back(inside - area.tl());
                }
            }
        }
    }
    return region;
}

Region Slide::tile(int level, cv::Point tile, const std::stop_token& stop) const
{
    throwIfCancelled(stop);
    return TileCache::shared().findOrMake({.slide = m_id, .level = level, .tile = tile}, [&] {
        return m_storedLevel[level] ? decodeTile(level, tile) : halveTile(level, tile, stop);
    });
}

Region Slide::decodeTile(int level, cv::Point tile) const
{
    try {
        return {.pixels = m_source->readTile(m_storedLevel[level].value_or(0), tile)};
    } catch (const Error&) {
        Pixels stripes(m_pyramid[level].tileArea(tile).size());
        for (int y = 0; y < stripes.rows; ++y) {
            for (int x = 0; x < stripes.cols; ++x) {
                stripes(y, x) = unreadableColour(x, y);
            }
        }
        const std::scoped_lock lock(m_mutex);
        m_unreadable.insert({.level = level, .tile = tile});
        return {.pixels = stripes, .unreadable = {{{}, stripes.size()}}};
    }
}

Region Slide::halveTile(int level, cv::Point tile, const std::stop_token& stop) const
{
    const cv::Rect area = m_pyramid[level].tileArea(tile);
    const Region finer = readLevel(level - 1, {area.tl() * 2, area.size() * 2}, stop);
    Pixels half;
    cv::resize(finer.pixels, half, area.size(), 0, 0, cv::INTER_AREA);
    return resized(finer, {{}, cv::Size2d(finer.pixels.size())}, half);
}

QImage Slide::thumbnail(int longestSide, const std::stop_token& stop) const
{
    const Level0Rect& bounds = info().bounds;
    const double scale = std::min(1.0, longestSide / std::max(bounds.width, bounds.height));
    const cv::Size size(std::max(1, cvRound(bounds.width * scale)), std::max(1, cvRound(bounds.height * scale)));
    return viewAsImage(m_toDisplay.apply(read(bounds, size, stop).pixels)).copy();
}

Pixels Slide::displayTile(int level, cv::Point tile, const std::stop_token& stop) const
{
    if (m_toDisplay.isIdentity()) {
        return this->tile(level, tile, stop).pixels;
    }
    const auto convert = [&] { return Region{.pixels = m_toDisplay.apply(this->tile(level, tile, stop).pixels)}; };
    const TileKey key{.slide = m_id, .level = level, .tile = tile, .colourManaged = true};
    return TileCache::shared().findOrMake(key, convert).pixels;
}

Pixels Slide::cachedDisplayTile(int level, cv::Point tile) const
{
    const TileKey key{.slide = m_id, .level = level, .tile = tile, .colourManaged = !m_toDisplay.isIdentity()};
    return TileCache::shared().find(key).value_or(Region()).pixels;
}

int Slide::unreadableTiles() const
{
    const std::scoped_lock lock(m_mutex);
    return static_cast<int>(m_unreadable.size());
}

} // namespace histolens
