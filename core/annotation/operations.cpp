#include "core/annotation/operations.h"

#include "core/base/error.h"
#include "core/geometry/figure.h"

namespace histolens {

namespace {

template <typename Test>
ShapeList unlocked(const ShapeList& shapes, Test isWanted, const char* need, std::size_t fewest = 1)
{
    ShapeList found;
    std::ranges::copy_if(shapes, std::back_inserter(found),
                         [&](const ShapePtr& one) { return isWanted(one->geometry); });
    const bool hadEnough = found.size() >= fewest;
    std::erase_if(found, [](const ShapePtr& one) { return one->isLocked; });
    if (found.size() < fewest) {
        throw Error(hadEnough ? "Locked shapes cannot be changed." : QString("Select %1 first.").arg(need));
    }
    return found;
}

ShapeList unlockedShapes(const ShapeList& shapes)
{
    return unlocked(shapes, [](const Geometry&) { return true; }, "a shape");
}

ShapeList unlockedAreas(const ShapeList& shapes)
{
    return unlocked(shapes, std::mem_fn(&Geometry::isArea), "an area");
}

std::vector<Geometry> geometriesOf(const ShapeList& shapes)
{
    std::vector<Geometry> geometries(shapes.size());
    std::ranges::transform(shapes, geometries.begin(), &Shape::geometry);
    return geometries;
}

void putLargestFirst(ShapeList& shapes)
{
    std::ranges::stable_sort(shapes, std::greater(), [](const ShapePtr& one) { return one->geometry.area(); });
}

Edit reshapeEach(const ShapeList& shapes, const std::function<Geometry(const Geometry&)>& change)
{
    Edit edit;
    for (const ShapePtr& shape : shapes) {
        if (Shape changed = reshaped(*shape, change(shape->geometry)); changed.exists()) {
            edit.push_back(std::move(changed));
        }
    }
    return edit;
}

bool isLine(const Geometry& geometry)
{
    return geometry.form() == Form::Line || geometry.form() == Form::Arrow;
}

} // namespace

Shape reshaped(const Shape& shape, const Geometry& geometry)
{
    Shape changed = shape;
    changed.geometry = tidied(geometry);
    if (changed.geometry != shape.geometry) {
        changed.extras.clear(); // they measure the old outline
    }
    return changed;
}

Shape extended(const Shape& shape, const Geometry& added)
{
    if (added.form() != Form::Points) {
        return reshaped(shape, Figure(shape.geometry).joinedWith(Figure(added)).toGeometry());
    }
    Level0Ring points = shape.geometry.parts().front().front();
    std::ranges::copy(added.parts().front().front(), std::back_inserter(points));
    return reshaped(shape, {Form::Points, {{points}}});
}

Edit changeShapes(const ShapeList& shapes, const std::function<void(Shape&)>& change)
{
    Edit edit;
    for (const ShapePtr& shape : shapes) {
        change(edit.emplace_back(*shape));
    }
    return edit;
}

Edit deleteShapes(const ShapeList& shapes)
{
    return changeShapes(unlockedShapes(shapes), [](Shape& shape) { shape = deleted(shape); });
}

Edit classifyShapes(const ShapeList& shapes, const QString& className)
{
    return changeShapes(unlockedShapes(shapes), [&](Shape& shape) { shape.className = className; });
}

Edit moveShapes(const ShapeList& shapes, QPointF offset)
{
    const QTransform shift = QTransform::fromTranslate(offset.x(), offset.y());
    return reshapeEach(unlockedShapes(shapes), [&](const Geometry& one) { return one.mapped(shift); });
}

Edit mergeShapes(const ShapeList& shapes)
{
    ShapeList areas = unlocked(shapes, std::mem_fn(&Geometry::isArea), "two or more areas", 2);
    putLargestFirst(areas);
    Edit edit = deleteShapes(areas);
    edit.front() = reshaped(*areas.front(), Figure::unionOf(geometriesOf(areas)).toGeometry());
    edit.front().isModelMade = std::ranges::any_of(areas, &Shape::isModelMade);
    return edit;
}

Edit subtractShapes(const ShapeList& shapes)
{
    ShapeList areas = shapes;
    std::erase_if(areas, [](const ShapePtr& one) { return !one->geometry.isArea(); });
    if (areas.size() < 2) {
        throw Error("Select two or more areas first.");
    }
    putLargestFirst(areas);
    const ShapePtr largest = unlockedAreas({areas.front()}).front();
    std::erase(areas, largest);
    Edit edit = eraseFrom({largest}, Figure::unionOf(geometriesOf(areas)).toGeometry());
    if (edit.empty()) {
        throw Error("The smaller areas do not overlap the largest.");
    }
    for (const ShapePtr& cutter : areas) {
        edit.push_back(cutter->isLocked ? *cutter : deleted(*cutter));
    }
    return edit;
}

Edit splitShapes(const ShapeList& shapes)
{
    ShapeList lines = shapes;
    std::erase_if(lines, [](const ShapePtr& one) { return !isLine(one->geometry); });
    const Figure knife = Figure::unionOf(geometriesOf(lines));
    Edit edit;
    for (const ShapePtr& shape : unlockedAreas(shapes)) {
        std::vector<Geometry> pieces;
        for (const Part& part : shape->geometry.parts()) {
            const Figure whole(Geometry(Form::Polygon, {part}));
            if (lines.empty()) {
                pieces.push_back(whole.toGeometry());
                continue;
            }
            for (const Figure& piece : whole.cutAlong(knife)) {
                pieces.push_back(piece.toGeometry());
            }
        }
        for (std::size_t i = 0; pieces.size() > 1 && i < pieces.size(); ++i) {
            edit.push_back(reshaped(*shape, pieces[i]));
            edit.back().id = i == 0 ? shape->id : newShapeId();
        }
    }
    if (edit.empty()) {
        throw Error("Select an area that has several parts, or an area and a line right across it.");
    }
    for (const ShapePtr& line : lines) {
        edit.push_back(line->isLocked ? *line : deleted(*line));
    }
    return edit;
}

Edit fillHoles(const ShapeList& shapes)
{
    // An island in a filled hole overlaps its shore, which tidying mends.
    return reshapeEach(unlockedAreas(shapes), [](const Geometry& one) {
        std::vector<Part> parts = one.parts();
        for (Part& part : parts) {
            part.resize(1);
        }
        return Geometry(one.form(), std::move(parts));
    });
}

Edit growShapes(const ShapeList& shapes, double distance)
{
    Edit edit = reshapeEach(unlockedShapes(shapes),
                            [&](const Geometry& one) { return Figure(one).grown(distance).toGeometry(); });
    if (edit.empty()) {
        throw Error("Nothing would be left.");
    }
    return edit;
}

Edit simplifyShapes(const ShapeList& shapes, double tolerance)
{
    const auto isFree = [](const Geometry& one) { return one.form() == Form::Polygon || one.form() == Form::Line; };
    return reshapeEach(unlocked(shapes, isFree, "a polygon or a line"),
                       [&](const Geometry& one) { return Figure(one).simplified(tolerance).toGeometry(one.form()); });
}

Edit eraseFrom(const ShapeList& shapes, const Geometry& stroke)
{
    constexpr double leastChange = 1e-4; // a cell of the grid of vertices
    const Figure cutter(stroke);
    Edit edit;
    for (const ShapePtr& shape : shapes) {
        if (shape->geometry.isArea() && !shape->isLocked && shape->geometry.box().meets(stroke.box())) {
            const Geometry rest = Figure(shape->geometry).without(cutter).toGeometry();
            if (rest.area() < shape->geometry.area() - leastChange) {
                edit.push_back(reshaped(*shape, rest));
            }
        }
    }
    return edit;
}

Edit keepVersions(const ShapeSet& all, const ShapeList& kept)
{
    QSet<QUuid> disputes;
    QSet<QUuid> keptIds;
    for (const ShapePtr& shape : kept) {
        disputes.insert(shape->dispute);
        keptIds.insert(shape->id);
    }
    ShapeList versions = all.existing();
    std::erase_if(versions,
                  [&](const ShapePtr& one) { return one->dispute.isNull() || !disputes.contains(one->dispute); });
    return changeShapes(versions, [&](Shape& shape) {
        shape.dispute = {};
        shape = keptIds.contains(shape.id) ? shape : deleted(shape);
    });
}

} // namespace histolens
