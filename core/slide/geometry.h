#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

// Places on a slide are in pixels of OpenSlide's level 0, and have these types. OpenCV's and Qt's
// points and rectangles are for pixels of other levels, heatmap cells and the screen.
namespace histolens {

struct Level0Point {
    double x = 0;
    double y = 0;

    bool operator==(const Level0Point&) const = default;
};

using Level0Ring = std::vector<Level0Point>;

struct Level0Rect {
    double x = 0;
    double y = 0;
    double width = 0;
    double height = 0;

    static Level0Rect around(Level0Point centre, double reach)
    {
        return {.x = centre.x - reach, .y = centre.y - reach, .width = 2 * reach, .height = 2 * reach};
    }

    double right() const { return x + width; }
    double bottom() const { return y + height; }
    /// Edges count, so this holds for rectangles with no area too.
    bool meets(const Level0Rect& other) const
    {
        return x <= other.right() && other.x <= right() && y <= other.bottom() && other.y <= bottom();
    }
    bool holds(const Level0Rect& other) const
    {
        return x <= other.x && other.right() <= right() && y <= other.y && other.bottom() <= bottom();
    }
    Level0Rect joinedWith(const Level0Rect& other) const
    {
        const double left = std::min(x, other.x);
        const double top = std::min(y, other.y);
        return {.x = left,
                .y = top,
                .width = std::max(right(), other.right()) - left,
                .height = std::max(bottom(), other.bottom()) - top};
    }
    Level0Point centre() const { return {.x = x + width / 2, .y = y + height / 2}; }
    bool operator==(const Level0Rect&) const = default;
};

/// Micrometres per pixel.
struct Mpp {
    // What a user may give.
    static constexpr double least = 0.01;
    static constexpr double most = 100;

    double x = 0;
    double y = 0;

    static Mpp square(double side) { return {.x = side, .y = side}; }
    double mean() const { return (x + y) / 2; }
    double distanceUm(Level0Point a, Level0Point b) const { return std::hypot((a.x - b.x) * x, (a.y - b.y) * y); }
    bool operator==(const Mpp&) const = default;
};

} // namespace histolens
