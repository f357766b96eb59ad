#include "core/review/review_item.h"

#include <QDateTime>
#include <QJsonArray>

namespace histolens {

namespace {

const QStringList& verdictNames()
{
    static const QStringList names{"undecided", "confirmed", "rejected", "deferred"};
    return names;
}

const QStringList& kindNames()
{
    static const QStringList names{"added", "candidate", "below threshold", "unreadable", "not analysed"};
    return names;
}

QJsonArray areaToJson(const Geometry& area)
{
    QJsonArray parts;
    for (const Part& part : area.parts()) {
        QJsonArray rings;
        for (const Level0Ring& ring : part) {
            rings.append(toJson(ring));
        }
        parts.append(rings);
    }
    return parts;
}

Geometry areaFromJson(const QJsonArray& json)
{
    std::vector<Part> parts;
    for (const auto rings : json) {
        Part& part = parts.emplace_back();
        for (const auto ring : rings.toArray()) {
            part.push_back(ringFromJson(ring.toArray()));
        }
    }
    return {Form::Polygon, std::move(parts)};
}

} // namespace

Signature Signature::now(const QString& reviewer)
{
    return {.reviewer = reviewer, .timeMs = QDateTime::currentMSecsSinceEpoch()};
}

QString nameOf(Verdict verdict)
{
    return verdictNames().at(std::to_underlying(verdict));
}

QString nameOf(ReviewItem::Kind kind)
{
    return kindNames().at(std::to_underlying(kind));
}

double extentMm(const Geometry& outline, std::optional<Mpp> mpp)
{
    return mpp ? std::round(outline.longestExtent(*mpp)) / 1000 : 0;
}

QJsonObject toJson(const ReviewItem& item)
{
    return {{"id", item.id.toString(QUuid::WithoutBraces)},
            {"kind", nameOf(item.kind)},
            {"outline", areaToJson(item.outline)},
            {"claim", item.claim == item.outline ? QJsonValue() : areaToJson(item.claim)},
            {"x", item.peak.x},
            {"y", item.peak.y},
            {"score", item.score ? QJsonValue(*item.score) : QJsonValue()},
            {"weight", item.weight},
            {"size_mm", item.sizeMm},
            {"size_given", item.isSizeGiven},
            {"over_200_cells", item.hasManyCells},
            {"node", item.node},
            {"note", item.note},
            {"verdict", nameOf(item.verdict)},
            {"reviewer", item.signature.reviewer},
            {"time_ms", item.signature.timeMs}};
}

ReviewItem reviewItemFromJson(const QJsonObject& json)
{
    const auto indexIn = [&](const QStringList& names, const char* key) {
        return std::max<qsizetype>(0, names.indexOf(json[key].toString()));
    };
    const Geometry outline = areaFromJson(json["outline"].toArray());
    return {.id = QUuid(json["id"].toString()),
            .kind = static_cast<ReviewItem::Kind>(indexIn(kindNames(), "kind")),
            .outline = outline,
            .claim = json["claim"].isArray() ? areaFromJson(json["claim"].toArray()) : outline,
            .peak = {.x = json["x"].toDouble(), .y = json["y"].toDouble()},
            .score = json["score"].isDouble() ? std::optional(json["score"].toDouble()) : std::nullopt,
            .weight = json["weight"].toDouble(),
            .sizeMm = json["size_mm"].toDouble(),
            .isSizeGiven = json["size_given"].toBool(),
            .hasManyCells = json["over_200_cells"].toBool(),
            .node = json["node"].toString(),
            .note = json["note"].toString(),
            .verdict = static_cast<Verdict>(indexIn(verdictNames(), "verdict")),
            .signature = {.reviewer = json["reviewer"].toString(), .timeMs = json["time_ms"].toInteger()}};
}

} // namespace histolens
