#pragma once

#include "core/slide/geometry.h"

#include <QString>
#include <rapidjson/document.h>
#include <rapidjson/stringbuffer.h>
#include <rapidjson/writer.h>

/// What the reader and the writer of GeoJSON share.
namespace histolens::geojson {

constexpr int formatVersion = 1;

// Keys of a feature's metadata, which QuPath keeps when it saves. Its values are strings.
constexpr auto noteKey = "ANNOTATION_DESCRIPTION";
constexpr auto authorKey = "histolens.author";
constexpr auto changedKey = "histolens.changed";
constexpr auto lineageKey = "histolens.lineage";
constexpr auto formKey = "histolens.form";
constexpr auto modelMadeKey = "histolens.model_made";
constexpr auto disputeKey = "histolens.dispute";

using Json = rapidjson::Value;
using Writer = rapidjson::Writer<rapidjson::StringBuffer>;

/// Null if `object` is no object or has no such member.
inline const Json& member(const Json& object, const char* name)
{
    static const Json nothing;
    if (!object.IsObject()) {
        return nothing;
    }
    const auto found = object.FindMember(name);
    return found == object.MemberEnd() ? nothing : found->value;
}

/// Empty for anything but a string.
inline QUtf8StringView textOf(const Json& value)
{
    return value.IsString() ? QUtf8StringView(value.GetString(), value.GetStringLength()) : QUtf8StringView();
}

inline bool isPosition(const Json& value)
{
    return value.IsArray() && value.Size() >= 2 && value[0].IsNumber() && value[1].IsNumber();
}

inline void writePosition(Writer& writer, double x, double y)
{
    writer.StartArray();
    writer.Double(std::round(x * 100) / 100);
    writer.Double(std::round(y * 100) / 100);
    writer.EndArray();
}

/// Copies JSON. JSON has no NaN, so that is written as a string, as QuPath does. With a `shift`, positions move by it.
inline void copy(Writer& writer, const Json& value, const Level0Point* shift = nullptr)
{
    if (shift != nullptr && isPosition(value)) {
        writePosition(writer, value[0].GetDouble() + shift->x, value[1].GetDouble() + shift->y);
    } else if (value.IsArray()) {
        writer.StartArray();
        for (const Json& element : value.GetArray()) {
            copy(writer, element, shift);
        }
        writer.EndArray();
    } else if (value.IsObject()) {
        writer.StartObject();
        for (const auto& entry : value.GetObject()) {
            entry.name.Accept(writer);
            copy(writer, entry.value, shift);
        }
        writer.EndObject();
    } else if (value.IsDouble() && !std::isfinite(value.GetDouble())) {
        writer.String("NaN");
    } else {
        value.Accept(writer);
    }
}

} // namespace histolens::geojson
