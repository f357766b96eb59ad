#include "core/evaluate/evaluation_files.h"

#include "core/base/files.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>

namespace histolens {

namespace {

QByteArray curveTable(const Curve& curve, const QString& across)
{
    QByteArray table = csvLine({"threshold", across, "sensitivity"});
    for (const auto& [threshold, x, y] : curve) {
        table += csvLine({std::isinf(threshold) ? "" : numberText(threshold), numberText(x), numberText(y)});
    }
    return table;
}

QByteArray mistakeTable(const std::vector<Mistake>& mistakes, const QString& value)
{
    QByteArray table = csvLine({"slide", "x", "y", value});
    for (const Mistake& one : mistakes) {
        table += csvLine({one.slide, numberText(std::floor(one.place.x)), numberText(std::floor(one.place.y)),
                          floatText(static_cast<float>(one.value))});
    }
    return table;
}

} // namespace

QJsonObject toJson(const Evaluation& evaluation)
{
    QJsonObject json{{"format_version", 1},
                     {"slides", evaluation.slides},
                     {"lesions", evaluation.lesions},
                     {"isolated_tumour_cells", evaluation.isolated},
                     {"missed_lesions", static_cast<int>(evaluation.missed.size())},
                     {"false_positives", static_cast<int>(evaluation.falsePositives.size())},
                     {"left_out", QJsonArray::fromStringList(evaluation.leftOut)},
                     {"trained_on", QJsonArray::fromStringList(evaluation.trainedOn)}};
    for (const auto& [name, estimate] : {std::pair<QString, const Estimate*>("froc", &evaluation.froc),
                                         {"auc", &evaluation.auc},
                                         {"auc_of_maximum", &evaluation.aucOfMaximum}}) {
        json[name] = estimate->curve.empty() ? QJsonValue() : estimate->value;
        json[name + "_interval"] = estimate->curve.empty() ? QJsonValue() : QJsonArray{estimate->low, estimate->high};
    }
    QJsonArray sensitivities;
    if (!evaluation.froc.curve.empty()) {
        std::ranges::copy(Froc::sensitivities(evaluation.froc.curve), std::back_inserter(sensitivities));
    }
    json["sensitivities"] = sensitivities;
    return json;
}

QString summaryText(const Evaluation& evaluation)
{
    QStringList lines{"FROC " + evaluation.froc.text()};
    if (!evaluation.froc.curve.empty()) {
        QStringList values;
        for (const double value : Froc::sensitivities(evaluation.froc.curve)) {
            values.append(QString::number(value, 'f', 3));
        }
        lines.append("Sensitivity at ¼, ½, 1, 2, 4 and 8 false positives per slide: " + values.join(", "));
    }
    lines.append("AUC " + evaluation.auc.text());
    lines.append("AUC of the map's maximum " + evaluation.aucOfMaximum.text());
    lines.append(countText(evaluation.slides, "slide") + ", " + countText(evaluation.lesions, "lesion") +
                 QString(", %1 missed, ").arg(evaluation.missed.size()) +
                 countText(std::ssize(evaluation.falsePositives), "false positive"));
    return lines.join('\n');
}

void writeEvaluation(const QString& folder, const Evaluation& evaluation)
{
    const QDir files(folder);
    writeFile(files.filePath("froc.csv"), curveTable(evaluation.froc.curve, "false_positives_per_slide"));
    writeFile(files.filePath("roc.csv"), curveTable(evaluation.auc.curve, "false_positive_rate"));
    writeFile(files.filePath("roc_of_maximum.csv"), curveTable(evaluation.aucOfMaximum.curve, "false_positive_rate"));
    writeFile(files.filePath("missed.csv"), mistakeTable(evaluation.missed, "length_um"));
    writeFile(files.filePath("false_positives.csv"), mistakeTable(evaluation.falsePositives, "score"));
    writeFile(files.filePath("evaluation.json"), QJsonDocument(toJson(evaluation)).toJson());
}

} // namespace histolens
