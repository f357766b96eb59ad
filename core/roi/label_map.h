#pragma once

#include "core/annotation/shape.h"
#include "core/geometry/figure.h"
#include "core/job/job_control.h"
#include <opencv2/core.hpp>

namespace histolens {

/// Which class each place of a slide has. A smaller area lies over a larger one, and any class over none.
/// Any thread may use it.
class LabelMap {
public:
    /// What a tile holds of each class, from 0 to 1, by the class's position in `classes`.
    using OnTile = std::function<void(const Level0Rect& tile, const std::vector<double>& shares)>;

    LabelMap(ShapeList areas, const Level0Rect& slide);

    /// Their labels are one more than their positions here. Zero is no class.
    const QStringList& classes() const { return m_classes; }
    /// In the order in which they are laid down.
    const ShapeList& areas() const { return m_areas; }
    /// The label at the centre of each pixel.
    cv::Mat1b draw(const Level0Rect& box, cv::Size size) const;
    /// Visits the tiles that an area touches, of the grid that starts at the slide's origin. Neighbours come together.
    void forEachTile(cv::Size2d step, int tilePx, const JobControl& job, const OnTile& visit) const;

private:
    cv::Mat1b draw(const Level0Rect& box, cv::Size size, const std::vector<std::size_t>& areas) const;

    ShapeList m_areas;
    Level0Rect m_slide;
    QStringList m_classes;
    std::vector<uchar> m_labels;
    BoxIndex m_index;
};

constexpr int maxLabels = 255;

/// Sets the pixels of an image of `box` whose centres lie in `area`.
void paintArea(cv::Mat1b& image, const Level0Rect& box, const Geometry& area, uchar value);

} // namespace histolens
