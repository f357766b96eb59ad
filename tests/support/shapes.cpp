#include "tests/support/shapes.h"

#include "core/geometry/figure.h"

#include <numbers>

namespace histolens::test {

Geometry rectangle(double x, double y, double width, double height)
{
    return tidied(boxGeometry(Form::Rectangle, {.x = x, .y = y}, {.x = x + width, .y = y + height}));
}

Level0Ring star(std::mt19937& random, Level0Point centre, double least, double most, int vertices)
{
    Level0Ring ring;
    for (int vertex = 0; vertex < vertices; ++vertex) {
        const double angle = 2 * std::numbers::pi * vertex / vertices;
        const double radius = std::uniform_real_distribution(least, most)(random);
        ring.push_back({.x = centre.x + radius * std::cos(angle), .y = centre.y + radius * std::sin(angle)});
    }
    return ring;
}

Shape randomShape(std::mt19937& random, Level0Point corner)
{
    const auto pick = [&](int count) { return std::uniform_int_distribution(0, count - 1)(random); };
    const Level0Point centre{.x = corner.x + 500, .y = corner.y + 500};
    const Level0Ring ring = star(random, centre, 200, 480, 6 + pick(30));
    const auto form = static_cast<Form>(pick(6));
    Geometry geometry(form, {{ring}});
    if (form == Form::Rectangle || form == Form::Ellipse) {
        geometry = boxGeometry(form, {.x = corner.x + pick(400), .y = corner.y + pick(400)},
                               {.x = centre.x + pick(400), .y = centre.y + pick(400)});
    } else if (form == Form::Arrow) {
        geometry = {form, {{{ring[0], ring[3]}}}};
    } else if (form == Form::Polygon && pick(2) == 0) {
        geometry = {form, {{ring, star(random, centre, 40, 150, 7)}}};
    }
    const QStringList texts{"", "Tumor", "Stroma", "<b>& \"Müller\"", "腫瘍", "=1+1"};
    return {.geometry = tidied(geometry),
            .className = texts[pick(6)],
            .name = texts[pick(6)],
            .note = texts[pick(6)],
            .isLocked = pick(4) == 0};
}

double areaOf(const ShapeList& shapes)
{
    return std::ranges::fold_left(shapes, 0.0,
                                  [](double sum, const ShapePtr& one) { return sum + one->geometry.area(); });
}

bool haveSameContent(const ShapeSet& a, const ShapeSet& b)
{
    return a.existing().size() == b.existing().size() &&
           std::ranges::all_of(a.existing(), [&](const ShapePtr& one) { return one->hasContentOf(*b.find(one->id)); });
}

} // namespace histolens::test
