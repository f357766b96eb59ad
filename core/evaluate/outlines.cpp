#include "core/evaluate/outlines.h"

#include "core/geometry/figure.h"

namespace histolens {

namespace {

bool isExclusion(const QString& className)
{
    return QStringList{"_2", "exclusion"}.contains(className, Qt::CaseInsensitive);
}

std::optional<Role> roleOf(const Shape& shape, const ClassRoles& roles)
{
    const QString name = classLabel(shape.className);
    if (shape.isModelMade) {
        return Role::Ignore; // nobody has said that it is true
    }
    for (const Qt::CaseSensitivity exactness : {Qt::CaseSensitive, Qt::CaseInsensitive}) {
        for (const auto& [given, role] : roles.asKeyValueRange()) {
            if (given.compare(name, exactness) == 0) {
                return role;
            }
        }
    }
    if (QStringList{"tumor", "tumour", "_0", "_1", "metastases"}.contains(name, Qt::CaseInsensitive)) {
        return Role::Tumour;
    }
    if (isExclusion(name) || name.compare("normal", Qt::CaseInsensitive) == 0) {
        return Role::Normal;
    }
    return QStringList{"ignore", "ignore*"}.contains(name, Qt::CaseInsensitive) ? std::optional(Role::Ignore)
                                                                                : std::nullopt;
}

/// A normal outline around a whole lesion is its surroundings, and takes nothing from it.
Geometry withoutNormal(const Geometry& tumour, const ShapeList& normal, const BoxIndex& index)
{
    const std::vector<std::size_t> near = index.meeting(tumour.box());
    if (near.empty()) {
        return tumour;
    }
    const Figure whole(tumour);
    Figure rest = whole;
    for (const std::size_t position : near) {
        const Figure other(normal[position]->geometry);
        if (isExclusion(normal[position]->className) || whole.without(other).area() > 0) {
            rest = rest.without(other);
        }
    }
    return rest.toGeometry();
}

} // namespace

UnknownClasses::UnknownClasses(const QString& where, const QStringList& unknown)
    : Error(where, "say with --tumour, --normal or --ignore what these annotation classes mean: " + unknown.join(", ")),
      names(std::make_shared<QStringList>(unknown))
{
}

Outlines outlinesOf(const ShapeList& shapes, const ClassRoles& roles)
{
    Outlines outlines;
    ShapeList normal;
    std::vector<Level0Rect> boxes;
    for (const ShapePtr& shape : shapes) {
        const std::optional<Role> role = roleOf(*shape, roles);
        outlines.marksTumour |= role == Role::Tumour;
        if (!role) {
            outlines.unknownClasses.append(classLabel(shape->className));
        } else if (role == Role::Normal && shape->geometry.isArea()) {
            normal.push_back(shape);
            boxes.push_back(shape->geometry.box());
            outlines.normal.push_back(shape->geometry);
        } else if (role != Role::Normal) {
            (role == Role::Tumour && shape->geometry.isArea() ? outlines.tumour : outlines.ignored)
                .push_back(shape->geometry);
        }
    }
    outlines.unknownClasses.removeDuplicates();
    const BoxIndex index(boxes);
    for (Geometry& tumour : outlines.tumour) {
        tumour = withoutNormal(tumour, normal, index);
    }
    std::erase_if(outlines.tumour, [](const Geometry& one) { return one.isEmpty(); });
    return outlines;
}

} // namespace histolens
