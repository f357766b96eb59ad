#include "core/report/case_facts.h"

#include "core/base/table.h"
#include "core/base/text.h"
#include "core/slide/content_key.h"

#include <QDateTime>
#include <QJsonArray>

namespace histolens {

namespace {

QJsonValue orNull(const QString& text)
{
    return text.isEmpty() ? QJsonValue() : text;
}

QString timeOf(const Signature& signature)
{
    return QDateTime::fromMSecsSinceEpoch(signature.timeMs, QTimeZone::UTC).toString(Qt::ISODate);
}

QJsonObject describeSlide(const CaseSlide& slide)
{
    const SlideReview& review = slide.review;
    NodeClass worst = NodeClass::Negative;
    for (const ReviewItem& lesion : review.lesions()) {
        worst = std::max(worst, classOfLesion(lesion.sizeMm, lesion.hasManyCells));
    }
    QJsonObject json{
        {"slide", slide.record.name()},
        {"code", slideCode(slide.record.key)},
        {"nodes", QJsonArray::fromStringList(review.nodes())},
        {"stain", review.stain.isEmpty() ? "H&E" : review.stain},
        {"state", "incomplete"},
        {"confirmed", static_cast<int>(review.lesions().size())},
        {"rejected", static_cast<int>(std::ranges::count(review.decisions, Verdict::Rejected, &ReviewItem::verdict))},
        {"note", review.note}};
    if (const auto& done = review.completion) {
        const QJsonObject more{{"state", done->isByEye ? "completed by eye" : "reviewed"},
                               {"class", codeOf(worst)},
                               {"reviewer", done->signature.reviewer},
                               {"time", timeOf(done->signature)},
                               {"undecided", done->undecided},
                               {"unanalysed_mm2", done->unanalysedMm2},
                               {"unreadable_mm2", done->unreadableMm2}};
        for (const auto& [key, value] : more.asKeyValueRange()) {
            json[key.toString()] = value;
        }
        for (const QString key : {"model", "sha256", "precision", "threshold", "smoothing_um"}) {
            json[key] = done->scan.contains(key) ? done->scan[key] : QJsonValue();
        }
    }
    return json;
}

QJsonObject describeLesion(const CaseSlide& slide, const ReviewItem& lesion)
{
    const bool hasSize = lesion.sizeMm > 0;
    return {{"slide", slide.record.name()},
            {"node", orNull(slide.review.nodeOf(lesion))},
            {"size_mm", hasSize ? QJsonValue(lesion.sizeMm) : QJsonValue()},
            {"class", orNull(hasSize ? codeOf(classOfLesion(lesion.sizeMm, lesion.hasManyCells)) : "")},
            {"size_from", lesion.isSizeGiven ? "reviewer" : "outline"},
            {"over_200_cells", lesion.hasManyCells},
            {"source", nameOf(lesion.kind)},
            {"score", lesion.score ? QJsonValue(*lesion.score) : QJsonValue()},
            {"x", std::round(lesion.peak.x)},
            {"y", std::round(lesion.peak.y)},
            {"reviewer", lesion.signature.reviewer},
            {"time", timeOf(lesion.signature)},
            {"note", lesion.note}};
}

QString cellText(const QJsonValue& value)
{
    if (value.isArray()) {
        return value.toVariant().toStringList().join("; ");
    }
    return value.isDouble() ? numberText(value.toDouble()) : value.toVariant().toString();
}

} // namespace

QJsonObject describeCase(const Case& studied)
{
    const Staging staging = stageOf(studied);
    QJsonArray nodes;
    for (const NodeStatus& node : staging.nodes) {
        nodes.append(QJsonObject{
            {"node", node.name},
            {"complete", node.isComplete},
            {"class", orNull(node.isComplete ? codeOf(node.nodeClass) : "")},
            {"at_least",
             orNull(node.isComplete || node.nodeClass == NodeClass::Negative ? "" : codeOf(node.nodeClass))},
            {"largest_mm", node.largestMm > 0 ? QJsonValue(node.largestMm) : QJsonValue()},
            {"slides", QJsonArray::fromStringList(node.slides)}});
    }
    QJsonArray slides;
    QJsonArray lesions;
    for (const CaseSlide& slide : studied.slides) {
        slides.append(describeSlide(slide));
        for (const ReviewItem& lesion : slide.review.lesions()) {
            lesions.append(describeLesion(slide, lesion));
        }
    }
    return {{"format_version", caseFormatVersion},
            {"program", "Histolens " HISTOLENS_VERSION},
            {"notice", researchNotice},
            {"case", studied.name},
            {"complete", staging.isComplete},
            {"stage", orNull(staging.stage())},
            {"at_least", orNull(staging.isComplete ? "" : staging.category)},
            {"reasons", QJsonArray::fromStringList(staging.reasons)},
            {"nodes", nodes},
            {"slides", slides},
            {"lesions", lesions}};
}

QByteArray caseTable(const QJsonObject& facts, const QString& list)
{
    static const QHash<QString, QStringList> columnsOf{
        {"nodes", {"node", "complete", "class", "at_least", "largest_mm", "slides"}},
        {"slides",
         {"slide", "code", "nodes", "stain", "state", "class", "confirmed", "rejected", "undecided", "unanalysed_mm2",
          "unreadable_mm2", "reviewer", "time", "model", "sha256", "precision", "threshold", "smoothing_um", "note"}},
        {"lesions",
         {"slide", "node", "size_mm", "class", "size_from", "over_200_cells", "source", "score", "x", "y", "reviewer",
          "time", "note"}}};
    QByteArray text = spreadsheetMark + csvLine(QStringList{"case", "stage"} + columnsOf[list]);
    for (const auto row : facts[list].toArray()) {
        QStringList fields{facts["case"].toString(), facts["stage"].toString()};
        for (const QString& column : columnsOf[list]) {
            fields.append(cellText(row.toObject().value(column)));
        }
        text += csvLine(fields);
    }
    return text;
}

QByteArray stageTable(const QList<QJsonObject>& cases)
{
    QByteArray text = csvLine({"patient", "stage"});
    for (const QJsonObject& facts : cases) {
        if (facts["stage"].isString()) {
            text += csvLine({facts["case"].toString() + ".zip", facts["stage"].toString()});
            for (const auto slide : facts["slides"].toArray()) {
                text +=
                    csvLine({slide.toObject().value("slide").toString(), slide.toObject().value("class").toString()});
            }
        }
    }
    return text;
}

} // namespace histolens
