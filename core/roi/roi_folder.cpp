#include "core/roi/roi_folder.h"

#include "core/annotation/annotations.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/roi/label_map.h"

namespace histolens {

namespace {

constexpr auto labelsName = "labels.csv";

QStringList columns()
{
    return {"path", "mask", "slide", "class", "x", "y", "width", "height", "mpp", "coverage", "shape", "slide_name"};
}

QStringList fieldsOf(const ManifestRow& row)
{
    return {row.path,
            row.mask,
            row.slide,
            row.className,
            numberText(row.box.x),
            numberText(row.box.y),
            numberText(row.box.width),
            numberText(row.box.height),
            row.mpp ? numberText(*row.mpp) : QString(),
            QString::number(row.coverage, 'g', 4),
            row.shapeId,
            row.slideName};
}

ManifestRow readRow(const Table& table, qsizetype row)
{
    const auto length = [&](const char* column) {
        return table.number(row, column, -maxCoordinate, maxCoordinate).value_or(0);
    };
    if (table.text(row, "path").isEmpty() || table.text(row, "class").isEmpty()) {
        table.fail(row, "the path or the class is missing");
    }
    return {.path = table.text(row, "path").replace('\\', '/'),
            .mask = table.text(row, "mask").replace('\\', '/'),
            .slide = table.text(row, "slide"),
            .slideName = table.text(row, "slide_name"),
            .className = table.text(row, "class"),
            .box = {.x = length("x"), .y = length("y"), .width = length("width"), .height = length("height")},
            .mpp = table.number(row, "mpp", Mpp::least, Mpp::most),
            .coverage = table.number(row, "coverage", 0, 1).value_or(1),
            .shapeId = table.text(row, "shape")};
}

} // namespace

RoiFolder::RoiFolder(const QString& folder) : m_folder(folder)
{
    if (m_folder.exists(labelsName)) {
        const Table table(m_folder.filePath(labelsName), {"value", "class", "folder"});
        for (qsizetype row = 0; row < table.rowCount(); ++row) {
            m_classes.push_back({.name = table.text(row, "class"),
                                 .value = static_cast<int>(table.number(row, "value", 1, maxLabels).value_or(0)),
                                 .folder = harmlessFileName(table.text(row, "folder"))});
        }
    }
    if (m_folder.exists(manifestName)) {
        const Table table(m_folder.filePath(manifestName), {"path", "slide", "class", "mpp"});
        m_header = table.header();
        for (qsizetype row = 0; row < table.rowCount(); ++row) {
            m_rows.push_back(readRow(table, row));
            m_fields.append(table.fields(row));
        }
    }
    for (const QString& column : columns()) {
        if (!m_header.contains(column)) {
            m_header.append(column);
        }
    }
}

ClassEntry RoiFolder::entryOf(const QString& className)
{
    if (const auto known = std::ranges::find(m_classes, className, &ClassEntry::name); known != m_classes.end()) {
        return *known;
    }
    ClassEntry entry{.name = className,
                     .value = m_classes.empty() ? 1 : std::ranges::max(m_classes, {}, &ClassEntry::value).value + 1,
                     .folder = harmlessFileName(className)};
    if (entry.value > maxLabels) {
        throw Error(m_folder.filePath(labelsName), QString("masks cannot hold more than %1 classes").arg(maxLabels));
    }
    // Many disks ignore letter case.
    while (std::ranges::any_of(m_classes, [&](const ClassEntry& other) {
        return other.folder.compare(entry.folder, Qt::CaseInsensitive) == 0;
    })) {
        entry.folder = QString::number(entry.value) + '_' + harmlessFileName(entry.folder).left(50);
    }
    return m_classes.emplace_back(entry);
}

void RoiFolder::replace(const QString& slide, const std::vector<ManifestRow>& rows) const
{
    writeFile(m_folder.filePath(labelsName), [&](QIODevice& file) {
        file.write(csvLine({"value", "class", "folder"}));
        for (const auto& [name, value, folder] : m_classes) {
            file.write(csvLine({QString::number(value), name, folder}));
        }
    });
    std::vector<qsizetype> places;
    for (const QString& column : columns()) {
        places.push_back(m_header.indexOf(column));
    }
    writeFile(m_folder.filePath(manifestName), [&](QIODevice& file) {
        const auto write = [&](const ManifestRow& row, QStringList fields) {
            fields.resize(m_header.size());
            for (std::size_t column = 0; const QString& field : fieldsOf(row)) {
                fields[places[column++]] = field;
            }
            file.write(csvLine(fields));
        };
        file.write(csvLine(m_header));
        for (qsizetype index = 0; index < m_fields.size(); ++index) {
            if (m_rows[index].slide != slide) {
                write(m_rows[index], m_fields[index]);
            }
        }
        for (const ManifestRow& row : rows) {
            write(row, {});
        }
    });
}

int RoiFolder::valueOfFolder(const QString& folder) const
{
    const auto known = std::ranges::find(m_classes, folder, &ClassEntry::folder);
    return known == m_classes.end() ? 0 : known->value;
}

} // namespace histolens
