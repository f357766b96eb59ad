#include "core/annotation/regions.h"

#include "core/annotation/annotation_file.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include <QRegularExpression>

namespace histolens {

namespace {

std::optional<Level0Rect> parseBox(const QString& text)
{
    static const QRegularExpression separators(R"([\s,;]+)");
    std::vector<double> numbers;
    for (const QString& part : text.split(separators, Qt::SkipEmptyParts)) {
        numbers.push_back(parseNumber(part).value_or(NAN));
    }
    if (numbers.size() != 4 ||
        !std::ranges::all_of(numbers, [](double one) { return std::abs(one) < maxCoordinate; })) {
        return std::nullopt;
    }
    if (numbers[2] < 1 || numbers[3] < 1) {
        throw Error(text, "a region's width and height must be a pixel or more");
    }
    return Level0Rect{.x = numbers[0], .y = numbers[1], .width = numbers[2], .height = numbers[3]};
}

} // namespace

std::vector<Geometry> regionsOf(const QString& text, const SlideInfo& slide)
{
    if (const std::optional<Level0Rect> box = parseBox(text)) {
        return {boxGeometry(Form::Rectangle, {.x = box->x, .y = box->y}, {.x = box->right(), .y = box->bottom()})};
    }
    std::vector<Geometry> regions = areasOf(readAnnotations(text, {.slide = slide}).shapes);
    if (regions.empty()) {
        throw Error(text, "it outlines no area");
    }
    return regions;
}

std::vector<Geometry> areasOf(const ShapeList& shapes)
{
    std::vector<Geometry> areas;
    for (const ShapePtr& shape : shapes) {
        if (shape->exists() && shape->geometry.isArea()) {
            areas.push_back(shape->geometry);
        }
    }
    return areas;
}

} // namespace histolens
