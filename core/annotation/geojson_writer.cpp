#include "core/annotation/geojson.h"
#include "core/annotation/geojson_terms.h"

#include <QDateTime>
#include <QTimeZone>

namespace histolens {

using namespace geojson;

namespace {

class FeatureWriter {
public:
    FeatureWriter(const ClassList& classes, Level0Point origin)
        : m_classes(classes), m_shift{.x = -origin.x, .y = -origin.y}
    {
    }

    QByteArray collection(const ShapeList& shapes)
    {
        m_out.StartObject();
        text("type", "FeatureCollection");
        object("histolens", [&] { header(shapes); });
        m_out.Key("features");
        list(shapes, [&](const ShapePtr& shape) {
            if (shape->exists()) {
                feature(*shape);
            }
        });
        m_out.EndObject();
        return QByteArray(m_buffer.GetString(), static_cast<qsizetype>(m_buffer.GetSize())) + '\n';
    }

private:
    /// Empty text is left out.
    void text(const char* key, const QString& value)
    {
        if (const QByteArray bytes = value.toUtf8(); !bytes.isEmpty()) {
            m_out.Key(key);
            m_out.String(bytes.data(), bytes.size());
        }
    }

    void id(const char* key, const QUuid& value)
    {
        text(key, value.isNull() ? "" : value.toString(QUuid::WithoutBraces));
    }

    template <typename Write>
    void object(const char* key, Write write)
    {
        m_out.Key(key);
        m_out.StartObject();
        write();
        m_out.EndObject();
    }

    template <typename Range, typename Write>
    void list(const Range& range, Write write)
    {
        m_out.StartArray();
        std::ranges::for_each(range, write);
        m_out.EndArray();
    }

    void colour(QRgb value)
    {
        m_out.Key("color");
        list(std::array{qRed(value), qGreen(value), qBlue(value)}, [&](int part) { m_out.Int(part); });
    }

    void stamp(const Shape& shape)
    {
        text(authorKey, shape.author);
        text(lineageKey, shape.lineage.text());
        if (shape.changedMs != 0) {
            text(changedKey,
                 QDateTime::fromMSecsSinceEpoch(shape.changedMs, QTimeZone::UTC).toString(Qt::ISODateWithMs));
        }
    }

    void header(const ShapeList& shapes)
    {
        m_out.Key("format_version");
        m_out.Int(formatVersion);
        m_out.Key("origin");
        writePosition(m_out, -m_shift.x, -m_shift.y);
        if (std::ranges::all_of(shapes, &Shape::exists)) {
            return;
        }
        m_out.Key("deleted");
        list(shapes, [&](const ShapePtr& shape) {
            if (!shape->exists()) {
                m_out.StartObject();
                id("id", shape->id);
                stamp(*shape);
                m_out.EndObject();
            }
        });
    }

    void geometry(const Geometry& outline)
    {
        const auto point = [&](Level0Point at) { writePosition(m_out, at.x + m_shift.x, at.y + m_shift.y); };
        const auto ring = [&](const Level0Ring& points) { list(points, point); };
        const auto part = [&](const Part& rings) { outline.isArea() ? list(rings, ring) : ring(rings.front()); };
        const bool isPoints = outline.form() == Form::Points;
        const bool isMulti = isPoints ? outline.vertexCount() > 1 : outline.parts().size() > 1;
        const char* openType = isPoints ? "Point" : "LineString";
        text("type", QString(isMulti ? "Multi" : "") + (outline.isArea() ? "Polygon" : openType));
        m_out.Key("coordinates");
        if (outline.parts().size() > 1) {
            list(outline.parts(), part);
        } else if (outline.vertexCount() > 1) {
            part(outline.parts().front());
        } else {
            point(outline.parts()[0][0][0]);
        }
        // QuPath rebuilds an ellipse from its upright box, which would spoil a turned one.
        if (outline.form() == Form::Ellipse && outline.isUpright()) {
            m_out.Key("isEllipse");
            m_out.Bool(true);
        }
    }

    /// Copies the members of `extra` that have no place of their own.
    void members(const Json& extra)
    {
        if (!extra.IsObject()) {
            return;
        }
        for (const auto& entry : extra.GetObject()) {
            if (entry.name != "objectType" && entry.name != "metadata" && entry.name != "nucleusGeometry") {
                entry.name.Accept(m_out);
                copy(m_out, entry.value);
            }
        }
    }

    void properties(const Shape& shape, const Json& extras)
    {
        const QString kind = textOf(member(extras, "objectType")).toString();
        text("objectType", kind.isEmpty() ? "annotation" : kind);
        text("name", shape.name);
        if (shape.colour) {
            colour(*shape.colour);
        }
        if (!shape.className.isEmpty()) {
            object("classification", [&] {
                text("name", shape.className);
                colour(m_classes.colourOf(shape.className));
            });
        }
        if (shape.isLocked) {
            m_out.Key("isLocked");
            m_out.Bool(true);
        }
        members(extras);
        object("metadata", [&] {
            members(member(extras, "metadata"));
            text(noteKey, shape.note);
            text(formKey, nameOf(shape.geometry.form()));
            text(modelMadeKey, shape.isModelMade ? "true" : "");
            id(disputeKey, shape.dispute);
            stamp(shape);
        });
    }

    void feature(const Shape& shape)
    {
        rapidjson::Document extras;
        if (!shape.extras.isEmpty()) {
            extras.Parse(shape.extras.constData());
        }
        m_out.StartObject();
        text("type", "Feature");
        id("id", shape.id);
        object("geometry", [&] { geometry(shape.geometry); });
        if (const Json& nucleus = member(extras, "nucleusGeometry"); nucleus.IsObject()) {
            m_out.Key("nucleusGeometry");
            copy(m_out, nucleus, &m_shift);
        }
        object("properties", [&] { properties(shape, extras); });
        m_out.EndObject();
    }

    const ClassList& m_classes;
    Level0Point m_shift;
    rapidjson::StringBuffer m_buffer;
    Writer m_out{m_buffer};
};

} // namespace

QByteArray geoJsonText(const ShapeList& shapes, const ClassList& classes, Level0Point origin)
{
    return FeatureWriter(classes, origin).collection(shapes);
}

} // namespace histolens
