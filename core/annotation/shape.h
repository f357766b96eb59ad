#pragma once

#include "core/geometry/geometry.h"

#include <QColor>
#include <QUuid>

#include <optional>

namespace histolens {

/// Which edits a shape has been through: for each sitting at a slide, the number of its last edit to that shape.
class Lineage {
public:
    Lineage() = default;
    /// Anything but the result of `text` gives an empty lineage.
    explicit Lineage(const QByteArray& text);
    QByteArray text() const;

    /// Whether this has been through every edit that `other` has.
    bool includes(const Lineage& other) const;
    Lineage joinedWith(const Lineage& other) const;
    Lineage with(quint64 sitting, quint64 edit) const;

    bool operator==(const Lineage&) const = default;

private:
    std::vector<std::pair<quint64, quint64>> m_edits; ///< sorted by sitting
};

/// An annotation. A deleted one stays on record with no geometry, so that a hand-over can pass the deletion on.
struct Shape {
    QUuid id;
    Geometry geometry;
    QString className; ///< empty if it has no class
    QString name;
    QString note;
    std::optional<QRgb> colour; ///< shown while it has no class
    bool isLocked = false;
    bool isModelMade = false; ///< until a person accepts it
    QUuid dispute;            ///< shared by the versions of a shape that was changed in two places
    QByteArray extras;        ///< a JSON object of QuPath's measurements and the like, which are only passed on

    QString author;
    qint64 changedMs = 0;
    Lineage lineage;

    bool exists() const { return !geometry.isEmpty(); }
    /// Whether they differ in nothing but who changed them when.
    bool hasContentOf(const Shape& other) const;
};

/// Shapes that are in use never change; an edit makes new ones.
using ShapePtr = std::shared_ptr<const Shape>;
using ShapeList = std::vector<ShapePtr>;

inline ShapePtr shared(Shape shape)
{
    return std::make_shared<const Shape>(std::move(shape));
}

inline Shape deleted(const Shape& shape)
{
    return {.id = shape.id};
}

/// A random id, made far more quickly than by QUuid.
QUuid newShapeId();

/// The class's name, or "Unclassified".
QString classLabel(const QString& className);

} // namespace histolens
