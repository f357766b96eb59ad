#pragma once

#include "core/geometry/to_qt.h"

#include <QTransform>

#include <memory>
#include <span>

namespace histolens {

/// The numbers are stored in workspaces.
enum class Form : std::uint8_t { Polygon, Rectangle, Ellipse, Line, Arrow, Points };

/// Such as "Polygon".
QString nameOf(Form form);

/// For an area, its outer ring and then its holes, each ending where it starts. For the other forms, one list of
/// points.
using Part = std::vector<Level0Ring>;

/// Rings as they lie in an image.
struct Trace {
    std::vector<QPointF> points;
    std::vector<std::size_t> ends; ///< of each ring

    template <typename Visit>
    void forEachEdge(Visit visit) const
    {
        for (std::size_t first = 0; const std::size_t end : ends) {
            for (std::size_t i = first + 1; i < end; ++i) {
                visit(points[i - 1], points[i]);
            }
            first = end;
        }
    }
};

/// An area, lines or points on a slide. It never changes, so a copy is cheap and safe to hand to another thread.
class Geometry {
public:
    Geometry();
    /// Takes the parts as they are; `tidied` makes them valid.
    Geometry(Form form, std::vector<Part> parts);

    bool isEmpty() const { return parts().empty(); }
    Form form() const { return m_data->form; }
    bool isArea() const { return form() <= Form::Ellipse; }
    const std::vector<Part>& parts() const { return m_data->parts; }
    const Level0Rect& box() const { return m_data->box; }
    qsizetype vertexCount() const { return m_data->vertexCount; }
    /// In level-0 pixels.
    double area() const { return m_data->area; }
    /// Of the lines, or of an area's rings.
    double length(Mpp mpp) const;
    /// Between the two vertices that lie furthest apart.
    double longestExtent(Mpp mpp) const;
    /// Whether this is a rectangle or an ellipse whose axes are the slide's.
    bool isUpright() const;
    /// In degrees, for a rectangle or an ellipse.
    double axisAngle() const;

    bool contains(Level0Point point) const;
    /// Whether a ring, line or point passes through `area`.
    bool outlineMeets(const Level0Rect& area) const;

    Geometry mapped(const QTransform& transform) const;
    /// The rings under `transform`, good until this thread's next call. They are exact within `window`, but for detail
    /// below `grain`, and the cost follows what is left rather than the number of vertices.
    const Trace& trace(const Level0Rect& window, double grain, const QTransform& transform) const;

    bool operator==(const Geometry& other) const
    {
        return m_data == other.m_data || (form() == other.form() && parts() == other.parts());
    }

private:
    struct Data {
        Form form = Form::Polygon;
        std::vector<Part> parts;
        Level0Rect box;
        std::vector<Level0Rect> runBoxes; ///< around each run of edges in the long rings
        qsizetype vertexCount = 0;
        double area = 0;
    };

    std::shared_ptr<const Data> m_data;
};

Level0Rect boxAround(std::span<const Level0Point> points);

/// A rectangle, or the ellipse within it, with these opposite corners and its sides turned by `degrees`.
Geometry boxGeometry(Form form, Level0Point corner, Level0Point opposite, double degrees = 0);

} // namespace histolens
