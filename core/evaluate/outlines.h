#pragma once

#include "core/annotation/shape.h"
#include "core/base/error.h"
#include <QMap>

namespace histolens {

enum class Role : std::uint8_t { Tumour, Normal, Ignore };

/// What the user has said that annotation classes mean, beyond the names that speak for themselves.
using ClassRoles = QMap<QString, Role>;

class UnknownClasses : public Error {
public:
    UnknownClasses(const QString& where, const QStringList& unknown);

    std::shared_ptr<const QStringList> names;
};

/// A slide's annotations by what they mean.
struct Outlines {
    std::vector<Geometry> tumour; ///< without the exclusions
    std::vector<Geometry> normal;
    std::vector<Geometry> ignored;
    bool marksTumour = false; ///< even if only by a point or a line
    QStringList unknownClasses;
};

Outlines outlinesOf(const ShapeList& shapes, const ClassRoles& roles);

} // namespace histolens
