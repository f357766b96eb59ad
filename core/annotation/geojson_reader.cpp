#include "core/annotation/draft.h"
#include "core/annotation/geojson.h"
#include "core/annotation/geojson_terms.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <QDateTime>
#include <rapidjson/error/en.h>

namespace histolens {

using namespace geojson;

namespace {

constexpr int maxNesting = 64;

bool nestsWithin(const Json& value, int depth)
{
    const auto fits = [&](const Json& inner) { return depth > 0 && nestsWithin(inner, depth - 1); };
    if (value.IsObject()) {
        return std::all_of(value.MemberBegin(), value.MemberEnd(),
                           [&](const auto& entry) { return fits(entry.value); });
    }
    return !value.IsArray() || std::all_of(value.Begin(), value.End(), fits);
}

QString stringOf(const Json& object, const char* name)
{
    return textOf(member(object, name)).toString();
}

Json::ConstArray listOf(const Json& value, const char* what = "its coordinates are not nested as its type needs")
{
    if (!value.IsArray()) {
        throw Error(what);
    }
    return value.GetArray();
}

std::optional<QRgb> colourOf(const Json& owner)
{
    const Json& colour = member(owner, "color").IsNull() ? member(owner, "colorRGB") : member(owner, "color");
    if (colour.IsInt64()) {
        return static_cast<QRgb>(colour.GetInt64()) | 0xff000000;
    }
    if (colour.IsArray() && colour.Size() >= 3 && colour[0].IsInt() && colour[1].IsInt() && colour[2].IsInt()) {
        return qRgb(colour[0].GetInt(), colour[1].GetInt(), colour[2].GetInt());
    }
    const QColor named = QColor::fromString(textOf(colour));
    return named.isValid() ? std::optional(named.rgb()) : std::nullopt;
}

QString classNameOf(const Json& classification)
{
    QStringList names{textOf(classification.IsString() ? classification : member(classification, "name")).toString()};
    if (const Json& derived = member(classification, "names"); derived.IsArray()) {
        names.clear();
        for (const Json& name : derived.GetArray()) {
            names.append(textOf(name).toString());
        }
    }
    return names.join(": ").trimmed();
}

void readStamp(const Json& metadata, Shape& shape)
{
    shape.author = stringOf(metadata, authorKey);
    shape.lineage = Lineage(stringOf(metadata, lineageKey).toUtf8());
    if (const QString time = stringOf(metadata, changedKey); !time.isEmpty()) {
        shape.changedMs = QDateTime::fromString(time, Qt::ISODateWithMs).toMSecsSinceEpoch();
    }
}

/// Gathers what Histolens has no use for, in the form of the newest QuPath.
class Extras {
public:
    QByteArray of(const Json& feature, Level0Point origin)
    {
        m_buffer.Clear();
        m_writer.Reset(m_buffer);
        m_writer.StartObject();
        const Json& properties = member(feature, "properties");
        addKind(feature, properties);
        if (properties.IsObject()) {
            for (const auto& entry : properties.GetObject()) {
                addProperty(entry.name, entry.value);
            }
        }
        if (const Json& nucleus = member(feature, "nucleusGeometry"); nucleus.IsObject()) {
            m_writer.Key("nucleusGeometry");
            copy(m_writer, nucleus, &origin);
        }
        m_writer.EndObject();
        return m_buffer.GetSize() > 2 ? QByteArray(m_buffer.GetString()) : QByteArray();
    }

private:
    void addKind(const Json& feature, const Json& properties)
    {
        QString kind = stringOf(properties, "objectType") + stringOf(properties, "object_type");
        if (const QString id = stringOf(feature, "id");
            kind.isEmpty() && id.startsWith("Path") && id.endsWith("Object")) {
            kind = id.sliced(4).chopped(6).toLower();
        }
        if (!kind.isEmpty() && kind != "annotation") {
            m_writer.Key("objectType");
            m_writer.String(kind.toUtf8().constData());
        }
    }

    void addProperty(const Json& name, const Json& value)
    {
        static constexpr std::array used{"objectType", "object_type", "classification", "name",           "color",
                                         "colorRGB",   "isLocked",    "childObjects",   "nucleusGeometry"};
        const auto is = [&](const char* key) { return name == key; };
        if (std::ranges::any_of(used, is) || (value.IsArray() && value.Empty())) {
            return;
        }
        if (is("metadata")) {
            addMetadata(value);
            return;
        }
        name.Accept(m_writer);
        if (!is("measurements") || !value.IsArray()) {
            copy(m_writer, value);
            return;
        }
        m_writer.StartObject();
        for (const Json& measurement : value.GetArray()) {
            m_writer.Key(stringOf(measurement, "name").toUtf8().constData());
            copy(m_writer, member(measurement, "value"));
        }
        m_writer.EndObject();
    }

    void addMetadata(const Json& metadata)
    {
        const auto isForeign = [](const auto& entry) {
            return entry.name != noteKey && !std::string_view(entry.name.GetString()).starts_with("histolens.");
        };
        if (!metadata.IsObject() || std::none_of(metadata.MemberBegin(), metadata.MemberEnd(), isForeign)) {
            return;
        }
        m_writer.Key("metadata");
        m_writer.StartObject();
        for (const auto& entry : metadata.GetObject()) {
            if (isForeign(entry)) {
                entry.name.Accept(m_writer);
                copy(m_writer, entry.value);
            }
        }
        m_writer.EndObject();
    }

    rapidjson::StringBuffer m_buffer;
    Writer m_writer;
};

class FeatureReader {
public:
    explicit FeatureReader(Level0Point origin) : m_origin(origin) {}

    Annotations annotations;
    std::vector<Draft> drafts;

    void read(const Json& feature)
    {
        const bool isBareGeometry =
            feature.IsObject() && (feature.HasMember("coordinates") || feature.HasMember("geometries"));
        if (!isBareGeometry && textOf(member(feature, "type")) != "Feature") {
            throw Error("this is not a GeoJSON feature");
        }
        const Json& properties = member(feature, "properties");
        const Json& geometry = isBareGeometry ? feature : member(feature, "geometry");
        if (geometry.IsNull()) {
            annotations.remarks.count("Features that have no geometry and were left out");
        } else {
            readGeometry(geometry, shapeOf(feature, properties),
                         textOf(member(member(properties, "metadata"), formKey)));
        }
        if (const Json& children = member(properties, "childObjects"); children.IsArray()) {
            std::for_each(children.Begin(), children.End(), [this](const Json& child) { read(child); });
        }
    }

private:
    Shape shapeOf(const Json& feature, const Json& properties)
    {
        const Json& metadata = member(properties, "metadata");
        const Json& classification = member(properties, "classification");
        Shape shape{.id = QUuid::fromString(textOf(member(feature, "id"))),
                    .className = classNameOf(classification),
                    .name = stringOf(properties, "name"),
                    .note = stringOf(metadata, noteKey),
                    .colour = colourOf(properties),
                    .isLocked = member(properties, "isLocked").IsTrue(),
                    .isModelMade = textOf(member(metadata, modelMadeKey)) == "true",
                    .dispute = QUuid::fromString(textOf(member(metadata, disputeKey))),
                    .extras = m_extras.of(feature, m_origin)};
        readStamp(metadata, shape);
        annotations.classes.adopt(shape.className, colourOf(classification));
        return shape;
    }

    Level0Point pointOf(const Json& position) const
    {
        if (!isPosition(position)) {
            throw Error("a position is not a pair of numbers");
        }
        const Level0Point point{.x = position[0].GetDouble() + m_origin.x, .y = position[1].GetDouble() + m_origin.y};
        if (!std::isfinite(point.x + point.y) || std::max(std::abs(point.x), std::abs(point.y)) > maxCoordinate) {
            throw Error("a coordinate is too large or not a number");
        }
        return point;
    }

    Level0Ring ringOf(const Json& positions) const
    {
        Level0Ring ring;
        ring.reserve(listOf(positions).Size() + 1);
        for (const Json& position : listOf(positions)) {
            ring.push_back(pointOf(position));
        }
        return ring;
    }

    Part partOf(const Json& coordinates, bool isArea) const
    {
        Part part;
        if (!isArea) {
            part.push_back(ringOf(coordinates));
            return part;
        }
        for (const Json& ring : listOf(coordinates)) {
            part.push_back(ringOf(ring));
        }
        return part;
    }

    static Form areaForm(const Json& geometry, QUtf8StringView stated, const std::vector<Part>& parts)
    {
        if (member(geometry, "isEllipse").IsTrue() || stated == "Ellipse") {
            return Form::Ellipse;
        }
        // QuPath has no mark for a rectangle, and a turned one of ours may have been reshaped there.
        if (parts.size() != 1 || parts[0].size() != 1 || parts[0][0].size() != 5) {
            return Form::Polygon;
        }
        const QPolygonF ring = toQt(parts[0][0]);
        const double slack = stated == "Rectangle" ? 0.05 : 1e-6;
        const bool isRectangle =
            (ring[0] + ring[2] - ring[1] - ring[3]).manhattanLength() < slack &&
            std::abs(QLineF(ring[0], ring[2]).length() - QLineF(ring[1], ring[3]).length()) < slack;
        return isRectangle && stated != "Polygon" ? Form::Rectangle : Form::Polygon;
    }

    void readGeometry(const Json& geometry, Shape shape, QUtf8StringView statedForm)
    {
        const QUtf8StringView type = textOf(member(geometry, "type"));
        const Json& coordinates = member(geometry, "coordinates");
        if (type == "GeometryCollection") {
            for (const Json& inner : listOf(member(geometry, "geometries"), "its geometries are not a list")) {
                readGeometry(inner, shape, {});
                shape.id = {};
            }
            return;
        }
        Draft draft{.shape = std::move(shape), .form = Form::Points};
        const bool isArea = type == "Polygon" || type == "MultiPolygon";
        if (type == "Point") {
            draft.parts = {{{pointOf(coordinates)}}};
        } else if (type == "MultiPoint" || type == "LineString" || type == "Polygon") {
            draft.parts.push_back(partOf(coordinates, isArea));
        } else if (type == "MultiLineString" || type == "MultiPolygon") {
            for (const Json& part : listOf(coordinates)) {
                draft.parts.push_back(partOf(part, isArea));
            }
        } else {
            throw Error("“" + type.toString().left(40) + "” is not a type of geometry");
        }
        if (isArea) {
            draft.form = areaForm(geometry, statedForm, draft.parts);
        } else if (type != "Point" && type != "MultiPoint") {
            draft.form = statedForm == "Arrow" && type == "LineString" ? Form::Arrow : Form::Line;
        }
        drafts.push_back(std::move(draft));
    }

    Level0Point m_origin;
    Extras m_extras;
};

void readDeleted(const Json& list, ShapeList& shapes)
{
    for (const Json& entry : listOf(list, "its deleted shapes are not a list")) {
        Shape shape{.id = QUuid::fromString(textOf(member(entry, "id")))};
        readStamp(entry, shape);
        shapes.push_back(shared(std::move(shape)));
    }
}

} // namespace

Annotations readGeoJson(const QString& path, const QByteArray& text, Level0Point origin, const JobControl& job)
{
    rapidjson::Document document;
    document.Parse<rapidjson::kParseIterativeFlag | rapidjson::kParseNanAndInfFlag>(text.constData());
    if (document.HasParseError()) {
        throw Error(placeInFile(path, text, static_cast<qsizetype>(document.GetErrorOffset())),
                    QString("this is not valid JSON (%1)").arg(rapidjson::GetParseError_En(document.GetParseError())));
    }
    if (!nestsWithin(document, maxNesting)) {
        throw Error(path, QString("it nests deeper than the limit of %1 levels").arg(maxNesting));
    }
    const Json& own = member(document, "histolens");
    if (const Json& version = member(own, "format_version"); version.IsInt() && version.GetInt() > formatVersion) {
        throw Error(path, "this file needs a newer version of Histolens");
    }
    if (const Json& stated = member(own, "origin"); isPosition(stated)) {
        origin = {.x = stated[0].GetDouble(), .y = stated[1].GetDouble()};
    }
    const Json& list = member(document, "features").IsNull() ? document : member(document, "features");
    const std::span<const Json> features = list.IsArray() ? std::span(list.Begin(), list.End()) : std::span(&list, 1);
    FeatureReader reader(origin);
    reader.drafts.reserve(std::min<std::size_t>(features.size(), maxShapeCount));
    for (std::size_t index = 0; index < features.size() && std::ssize(reader.drafts) <= maxShapeCount; ++index) {
        throwIfCancelled(job.stop);
        try {
            reader.read(features[index]);
        } catch (const Error& error) {
            throw Error(path + QString(", feature %1").arg(index + 1), messageOf(error));
        }
    }
    finishDrafts(std::move(reader.drafts), reader.annotations, job);
    if (const Json& deleted = member(own, "deleted"); !deleted.IsNull()) {
        readDeleted(deleted, reader.annotations.shapes);
    }
    return std::move(reader.annotations);
}

} // namespace histolens
