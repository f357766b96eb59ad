#pragma once

#include "core/geometry/geometry.h"

#include <stop_token>

struct GEOSGeom_t;

namespace histolens {

/// A geometry in GEOS, for set operations. They throw Error, or Cancelled under a StopFigures.
class Figure {
public:
    explicit Figure(const Geometry& geometry);
    static Figure unionOf(const std::vector<Geometry>& geometries);

    bool isValid() const;
    double area() const;
    double distanceTo(const Figure& other) const;
    /// A point within it.
    Level0Point innerPoint() const;
    /// Self-crossing rings keep all that they enclose. The vertices end up on a grid of this step.
    Figure repaired(double gridStep) const;
    Figure joinedWith(const Figure& other) const;
    Figure without(const Figure& other) const;
    Figure sharedWith(const Figure& other) const;
    /// A negative distance shrinks.
    Figure grown(double distance) const;
    Figure simplified(double tolerance) const;
    /// The pieces that `lines` cut this area into.
    std::vector<Figure> cutAlong(const Figure& lines) const;

    /// Only the parts that are areas, or for Form::Line the lines.
    Geometry toGeometry(Form form = Form::Polygon) const;

private:
    explicit Figure(GEOSGeom_t* owned);

    std::shared_ptr<GEOSGeom_t> m_geos;
};

/// While it lasts, `stop` interrupts this thread's operations on figures.
class StopFigures {
public:
    explicit StopFigures(std::stop_token stop);
    StopFigures(const StopFigures&) = delete;
    StopFigures& operator=(const StopFigures&) = delete;
    ~StopFigures();
};

/// Finds quickly which of many boxes meet another.
class BoxIndex {
public:
    explicit BoxIndex(const std::vector<Level0Rect>& boxes);
    /// Their positions, in order.
    std::vector<std::size_t> meeting(const Level0Rect& area) const;

private:
    std::vector<std::size_t> m_positions;
    std::shared_ptr<void> m_tree;
};

/// Rounded to a hundredth of a pixel, as files hold it, and valid: rings are closed, and repaired where they cross.
/// Whatever has too few points is dropped, so the result may be empty.
Geometry tidied(Form form, std::vector<Part> parts, bool* wasRepaired = nullptr);

inline Geometry tidied(const Geometry& geometry)
{
    return tidied(geometry.form(), geometry.parts());
}

} // namespace histolens
