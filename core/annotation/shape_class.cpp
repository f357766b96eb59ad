#include "core/annotation/shape_class.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json_file.h"

#include <QJsonDocument>

namespace histolens {

namespace {

constexpr int classListVersion = 1;
constexpr int lastKey = 9;

/// They stand out on H&E, and leave yellow for the selection.
constexpr std::array<QRgb, 8> distinctColours{0xffd50000, 0xff00963c, 0xff0050e6, 0xff282828,
                                              0xff00b4b4, 0xffff7d00, 0xff7d5014, 0xff7d9600};
constexpr QRgb unclassifiedColour = 0xff0082c8;

} // namespace

ClassList ClassList::defaults()
{
    ClassList classes;
    for (std::size_t index = 0; const char* name : {"Tumor", "Normal", "Stroma", "Necrosis"}) {
        classes.adopt(name, distinctColours.at(index++));
    }
    return classes;
}

const ShapeClass* ClassList::find(const QString& name) const
{
    const qsizetype position = m_positions.value(name, -1);
    return position < 0 ? nullptr : &m_classes.at(position);
}

QRgb ClassList::colourOf(const QString& name) const
{
    if (const ShapeClass* listed = find(name)) {
        return listed->colour;
    }
    return name.isEmpty() ? unclassifiedColour : distinctColours.at(qChecksum(name.toUtf8()) % distinctColours.size());
}

QRgb ClassList::colourOf(const Shape& shape) const
{
    return shape.className.isEmpty() ? shape.colour.value_or(unclassifiedColour) : colourOf(shape.className);
}

void ClassList::put(const ShapeClass& added)
{
    if (find(added.name) == nullptr && m_classes.size() >= maxClassCount) {
        throw Error(QString("there are more than the limit of %1 classes").arg(maxClassCount));
    }
    for (qsizetype i = 0; added.key != 0 && i < m_classes.size(); ++i) {
        m_classes[i].key = m_classes[i].key == added.key ? 0 : m_classes[i].key;
    }
    const qsizetype position = *m_positions.tryInsert(added.name, m_classes.size()).iterator;
    m_classes.resize(m_positions.size());
    m_classes[position] = added;
}

void ClassList::adopt(const QString& name, std::optional<QRgb> colour)
{
    if (name.isEmpty() || find(name) != nullptr) {
        return;
    }
    int key = 1;
    while (key <= lastKey && std::ranges::find(all(), key, &ShapeClass::key) != all().end()) {
        ++key;
    }
    put({.name = name,
         .colour = colour.value_or(distinctColours.at(m_classes.size() % distinctColours.size())) | 0xff000000,
         .key = key <= lastKey ? key : 0});
}

void ClassList::adopt(const ClassList& other)
{
    for (const ShapeClass& one : other.all()) {
        adopt(one.name, one.colour);
    }
}

void ClassList::remove(const QString& name)
{
    for (const ShapeClass& one : std::exchange(*this, {}).m_classes) {
        if (one.name != name) {
            put(one);
        }
    }
}

QJsonArray ClassList::toJson() const
{
    QJsonArray json;
    for (const auto& [name, colour, key] : m_classes) {
        json.append(QJsonObject{{"name", name}, {"color", static_cast<qint32>(colour)}, {"key", key}});
    }
    return json;
}

ClassList ClassList::fromJson(const QJsonArray& json)
{
    ClassList classes;
    for (const auto entry : json) {
        const QJsonObject one = entry.toObject();
        if (const QString name = one["name"].toString().trimmed(); !name.isEmpty()) {
            classes.put({.name = name,
                         .colour = static_cast<QRgb>(one["color"].toInteger(classes.colourOf(name))) | 0xff000000,
                         .key = std::clamp(one["key"].toInt(), 0, lastKey)});
        }
    }
    return classes;
}

ClassList readClassList(const QString& path)
{
    const QJsonArray entries = readJsonFile(path, classListVersion).value("pathClasses").toArray();
    if (entries.isEmpty() || entries.size() > maxClassCount) {
        throw Error(path, QString("it must list 1 to %1 classes under “pathClasses”").arg(maxClassCount));
    }
    return ClassList::fromJson(entries);
}

void writeClassList(const QString& path, const ClassList& classes)
{
    writeFile(path, QJsonDocument({{"format_version", classListVersion}, {"pathClasses", classes.toJson()}}).toJson());
}

} // namespace histolens
