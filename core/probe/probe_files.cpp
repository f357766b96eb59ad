#include "core/probe/probe_files.h"

#include "core/base/table.h"
#include "core/base/text.h"
#include "core/evaluate/classification.h"
#include <QJsonArray>

namespace histolens {

namespace {

QJsonObject toJson(const Spread& spread)
{
    return {{"mean", spread.mean}, {"sd", spread.deviation}};
}

bool wasHeldOut(const ProbeResult& result, int item)
{
    return cv::hasNonZero(result.votes.row(item));
}

} // namespace

QJsonObject toJson(const ProbeResult& result)
{
    QJsonObject perClass;
    QJsonArray confusion;
    const cv::Mat1i counts = result.confusion();
    for (int label = 0; label < counts.rows; ++label) {
        perClass[result.classes[label]] = toJson(result.f1[label]);
        QJsonArray row;
        std::copy_n(counts[label], counts.cols, std::back_inserter(row));
        confusion.append(row);
    }
    QJsonObject json{
        {"f1_weighted", toJson(result.weightedF1)},
        {"auc", toJson(result.auc)},
        {"f1_per_class", perClass},
        {"classes", QJsonArray::fromStringList(result.classes)},
        {"confusion", confusion},
        {"examples", result.votes.rows},
        {"groups", result.groups},
        {"repeats", result.repeats},
        {"cached", result.cached},
        {"split", std::array{"grouped", "random", "official"}.at(static_cast<std::size_t>(result.splitting))}};
    QJsonArray slides;
    for (int item = 0; result.hasSlides && item < result.votes.rows; ++item) {
        slides.append(
            QJsonObject{{"path", result.items[item].roi.path},
                        {"label", result.items[item].label},
                        {"predicted",
                         wasHeldOut(result, item) ? result.classes[likeliestOf(result.heldOut, item)] : QJsonValue()}});
    }
    if (result.hasSlides) {
        json["predictions"] = slides;
    }
    return json;
}

QString protocolText(const ProbeResult& result)
{
    const QString start = countText(result.votes.rows, "example") + ", " + countText(result.repeats, "repeat");
    if (result.splitting == Splitting::Official) {
        return start + " on the data set's own split.";
    }
    if (result.splitting == Splitting::Grouped) {
        return start + QString(" of a 70/10/20 split that keeps each of the %1 slides or patients together.")
                           .arg(result.groups);
    }
    return start + " of a random 70/10/20 split. " +
           (result.groups > 0 ? "It mixes slides or patients, which flatters the scores."
                              : "No slides or patients are known; if examples share them, that flatters the scores.");
}

QString spreadText(const Spread& spread)
{
    return std::isnan(spread.mean) ? "never tested"
                                   : QString("%1 ± %2").arg(spread.mean, 0, 'f', 3).arg(spread.deviation, 0, 'f', 3);
}

QByteArray predictionTable(const ProbeResult& result)
{
    QStringList header{"path", "label", "predicted", "times_held_out"};
    std::ranges::transform(result.classes, std::back_inserter(header),
                           [](const QString& name) { return "prob_" + name; });
    QByteArray table = csvLine(header);
    for (int item = 0; item < result.votes.rows; ++item) {
        const bool isKnown = wasHeldOut(result, item);
        QStringList fields{result.items[item].roi.text(), result.items[item].label,
                           isKnown ? result.classes[likeliestOf(result.heldOut, item)] : QString(),
                           numberText(cv::sum(result.votes.row(item))[0])};
        for (int label = 0; label < result.heldOut.cols; ++label) {
            fields.append(isKnown ? floatText(static_cast<float>(result.heldOut(item, label))) : "");
        }
        table += csvLine(fields);
    }
    return table;
}

} // namespace histolens
