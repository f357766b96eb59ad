#include "core/evaluate/slide_results.h"

#include "core/annotation/annotations.h"
#include "core/base/error.h"
#include "core/base/json_file.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/evaluate/camelyon.h"
#include <QDir>
#include <QJsonArray>

namespace histolens {

namespace {

constexpr auto detectionsName = "detections.csv";
constexpr auto summaryName = "summary.json";

std::vector<Detection> readPoints(const QString& path)
{
    if (QFileInfo(path).size() == 0) {
        return {};
    }
    const auto isNumber = [](const QString& field) { return parseNumber(field).has_value(); };
    const Table table(path, [&](const QStringList& fields) { return std::ranges::count_if(fields, isNumber) >= 3; });
    const QStringList& header = table.header();
    const QString score = table.firstColumn({"p", "probability", "prob", "score", "confidence"});
    const bool isNamed = !score.isEmpty() && header.contains("x") && header.contains("y");
    const std::array<qsizetype, 3> columns{isNamed ? header.indexOf(score) : 0, isNamed ? header.indexOf("x") : 1,
                                           isNamed ? header.indexOf("y") : 2};
    std::vector<Detection> points;
    for (qsizetype row = 0; row < table.rowCount(); ++row) {
        const QStringList& fields = table.fields(row);
        const auto number = [&](int which) { return parseNumber(fields.value(columns.at(which))).value_or(NAN); };
        const bool isSound = number(0) >= 0 && number(0) <= 1 && std::abs(number(1)) < maxCoordinate &&
                             std::abs(number(2)) < maxCoordinate;
        if (!isSound || (!isNamed && !fields.mid(3).join(QString()).isEmpty())) {
            table.fail(row, "a probability from 0 to 1, x and y are expected, not “" + fields.join(", ") + "”");
        }
        if (const QString numbers = fields[columns[0]] + fields[columns[1]] + fields[columns[2]];
            numbers.contains('.') && numbers.contains(',')) {
            table.fail(row, "its numbers have both points and commas; save them without thousands separators");
        }
        points.push_back({.score = static_cast<float>(number(0)), .place = {.x = number(1), .y = number(2)}});
    }
    return points;
}

} // namespace

QMap<QString, QString> findDetections(const QString& folder)
{
    QMap<QString, QString> files;
    for (const QFileInfo& entry : QDir(folder).entryInfoList(QDir::Dirs | QDir::Files | QDir::NoDotAndDotDot)) {
        const QDir inner(entry.filePath());
        const QString name = slideNameOf(entry.fileName());
        // Without its summary, a scan failed or was cut short.
        const bool isResult = entry.isDir() ? inner.exists(summaryName) && inner.exists(detectionsName)
                                            : entry.suffix().toLower() == "csv" && name != "reference";
        if (isResult && files.contains(name)) {
            throw Error(entry.filePath(), "this slide has another result in " + files[name]);
        }
        if (isResult) {
            files.insert(name, entry.isDir() ? inner.filePath(detectionsName) : entry.filePath());
        }
    }
    if (files.isEmpty()) {
        throw Error(folder, "this is not a folder with the results of detect, or with a CSV file for each slide");
    }
    return files;
}

SlideDetections readDetections(const QString& path)
{
    SlideDetections result{.points = readPoints(path)};
    result.score = result.maximum =
        result.points.empty() ? 0 : std::ranges::max(result.points, {}, &Detection::score).score;
    if (const QFileInfo file(path); file.fileName() == detectionsName) {
        const QJsonValue summary = readJsonFile(file.dir().filePath(summaryName), 1);
        if (!summary["settings"]["whole_slide"].toBool(true)) {
            throw Error(file.path(), "only a region of this slide was scanned");
        }
        result.score = summary["score"].toDouble(result.score);
        result.maximum = summary["max_probability"].toDouble(result.maximum);
        result.mpp =
            summary["slide"]["mpp"].isDouble() ? std::optional(summary["slide"]["mpp"].toDouble()) : std::nullopt;
        result.wasTrainedOn = summary["model"]["trained_on"].toArray().contains(summary["slide"]["code"]);
    }
    return result;
}

} // namespace histolens
