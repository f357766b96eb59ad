#pragma once

#include "core/slide/geometry.h"
#include <QDir>
#include <QHash>
#include <QStringList>
#include <optional>

namespace histolens {

constexpr auto manifestName = "manifest.csv";

/// A line of the manifest. Paths are relative to its folder.
struct ManifestRow {
    QString path;
    QString mask;
    QString slide; ///< see slideCode
    QString slideName;
    QString className;
    Level0Rect box;
    std::optional<double> mpp;
    double coverage = 1;
    QString shapeId;
};

/// A class's value in the masks, and the name of its folders.
struct ClassEntry {
    QString name;
    int value = 0;
    QString folder;
};

/// The tables of a folder of exported ROIs, to which several slides may add. Failures throw Error.
class RoiFolder {
public:
    /// Reads whatever tables it has.
    explicit RoiFolder(const QString& folder);

    const std::vector<ManifestRow>& rows() const { return m_rows; }
    /// A new class gets the next value, and a folder of its own.
    ClassEntry entryOf(const QString& className);
    /// The value in the masks of the class with this folder, or 0.
    int valueOfFolder(const QString& folder) const;
    /// Puts `rows` in place of all that the slide had, and writes the tables. Columns that users added are kept.
    void replace(const QString& slide, const std::vector<ManifestRow>& rows) const;

private:
    QDir m_folder;
    std::vector<ClassEntry> m_classes;
    std::vector<ManifestRow> m_rows;
    QStringList m_header;
    QList<QStringList> m_fields; ///< of the rows, as they were read
};

} // namespace histolens
