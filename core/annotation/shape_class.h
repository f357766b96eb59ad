#pragma once

#include "core/annotation/shape.h"

#include <QJsonArray>

namespace histolens {

struct ShapeClass {
    QString name;
    QRgb colour = 0;
    int key = 0; ///< the digit that chooses it, or 0 for none

    bool operator==(const ShapeClass&) const = default;
};

constexpr qsizetype maxClassCount = 10'000;

/// Classes with different names and keys, in the user's order.
class ClassList {
public:
    /// What a new workspace starts with. The names are QuPath's.
    static ClassList defaults();

    const QList<ShapeClass>& all() const { return m_classes; }
    const ShapeClass* find(const QString& name) const;
    /// A class that is not listed has a colour that follows from its name.
    QRgb colourOf(const QString& name) const;
    QRgb colourOf(const Shape& shape) const;

    /// Adds a class or replaces the one of its name. Another class with its key loses that.
    void put(const ShapeClass& added);
    /// Adds a class if its name is new and not empty, with the next free key. Throws Error past the limit.
    void adopt(const QString& name, std::optional<QRgb> colour = {});
    void adopt(const ClassList& other);
    void remove(const QString& name);

    /// In the form of QuPath's classes.json, with the keys added.
    QJsonArray toJson() const;
    static ClassList fromJson(const QJsonArray& json);

    bool operator==(const ClassList&) const = default;

private:
    QList<ShapeClass> m_classes;
    QHash<QString, qsizetype> m_positions;
};

// These throw Error.
ClassList readClassList(const QString& path);
void writeClassList(const QString& path, const ClassList& classes);

} // namespace histolens
