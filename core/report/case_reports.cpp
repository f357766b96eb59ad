#include "core/report/case_reports.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/json_file.h"
#include "core/report/case_facts.h"
#include "core/report/case_pdf.h"
#include "core/report/case_pictures.h"
#include "core/review/review_store.h"
#include "core/roi/export_rois.h"

#include <QCryptographicHash>
#include <QDir>

#include <ranges>

namespace histolens {

namespace {

constexpr auto factsName = "report.json";

/// Windows side by side, with one on the peak, whose centres lie in the outline. No normal one touches a lesion.
ShapeList windowsOn(const SlideReview& review, double side)
{
    const ReviewItems lesions = review.lesions();
    ShapeList windows;
    for (const ReviewItem& item : review.decisions) {
        const bool isTumour = item.verdict == Verdict::Confirmed;
        if (!isTumour && item.verdict != Verdict::Rejected) {
            continue;
        }
        const Level0Rect& box = item.outline.box();
        const auto steps = [&](double from, double to, double peak) {
            return std::views::iota(cvCeil((from - peak) / side), cvFloor((to - peak) / side) + 1);
        };
        for (const auto [row, column] : std::views::cartesian_product(steps(box.y, box.bottom(), item.peak.y),
                                                                      steps(box.x, box.right(), item.peak.x))) {
            const Level0Rect window =
                Level0Rect::around({.x = item.peak.x + column * side, .y = item.peak.y + row * side}, side / 2);
            const auto touches = [&](const ReviewItem& lesion) {
                return lesion.outline.contains(window.centre()) || lesion.outline.outlineMeets(window);
            };
            if (item.outline.contains(window.centre()) && (isTumour || std::ranges::none_of(lesions, touches))) {
                windows.push_back(shared({.geometry = boxGeometry(Form::Rectangle, {.x = window.x, .y = window.y},
                                                                  {.x = window.right(), .y = window.bottom()}),
                                          .className = isTumour ? "Tumor" : "Normal"}));
            }
        }
    }
    return windows;
}

} // namespace

std::vector<Case> chooseCases(const Workspace& workspace, const QStringList& names)
{
    std::vector<Case> cases = QFile::exists(workspace.databasePath()) ? loadCases(workspace) : std::vector<Case>();
    std::erase_if(cases,
                  [&](const Case& one) { return !names.isEmpty() && !names.contains(one.name, Qt::CaseInsensitive); });
    for (const QString& name : names) {
        if (!std::ranges::contains(cases, name.toCaseFolded(),
                                   [](const Case& one) { return one.name.toCaseFolded(); })) {
            throw Error(workspace.folder(), "this workspace has no case “" + name + "”");
        }
    }
    if (cases.empty()) {
        throw Error(workspace.folder(), "this workspace has no cases");
    }
    return cases;
}

QString reportFolder(const QString& folder, const QString& caseName)
{
    const QString plain = harmlessFileName(caseName);
    return QDir(folder).filePath(
        plain == caseName
            ? plain
            : plain + '-' + QCryptographicHash::hash(caseName.toUtf8(), QCryptographicHash::Sha256).toHex().left(6));
}

Remarks writeReports(const Workspace& workspace, const std::vector<Case>& cases, const QString& folder,
                     const JobControl& job)
{
    Remarks remarks;
    for (double done = 0; const Case& one : cases) {
        const QDir files(reportFolder(folder, one.name));
        const auto onProgress = [&](const Progress& part) {
            job.advance(part.stage, (done + part.fraction) / static_cast<double>(cases.size()));
        };
        writeCasePdf(files.filePath("report.pdf"), workspace, one, remarks,
                     {.stop = job.stop, .onProgress = onProgress});
        const QJsonObject facts = describeCase(one);
        for (const QString list : {"nodes", "slides", "lesions"}) {
            writeFile(files.filePath(list + ".csv"), caseTable(facts, list));
        }
        writeFile(files.filePath(factsName), QJsonDocument(facts).toJson());
        remarks.count("Cases that have no stage, and are left out of stages.csv", facts["stage"].isNull() ? 1 : 0);
        ++done;
    }
    QList<QJsonObject> all;
    for (const QFileInfo& inner : QDir(folder).entryInfoList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
        if (const QString path = inner.filePath() + '/' + factsName;
            QFile::exists(path) && QFile::exists(inner.filePath() + "/nodes.csv")) {
            all.append(readJsonFile(path, caseFormatVersion));
        }
    }
    writeFile(QDir(folder).filePath("stages.csv"), stageTable(all));
    return remarks;
}

qsizetype exportDecisions(const std::vector<CaseSlide>& slides, const Model& model, const QString& folder,
                          bool overwrites, const JobControl& job)
{
    qsizetype count = 0;
    for (const auto& [record, review] : slides) {
        // Another stain would teach the model nothing about H&E.
        if (review.decisions.empty() || !review.isHe()) {
            continue;
        }
        const auto [slide, info] = reopenSlide(record);
        const ShapeList windows =
            info.mpp ? windowsOn(review, model.windowPx * model.mpp / info.mpp->mean()) : ShapeList();
        if (!windows.empty()) {
            count += exportRois({.slide = slide, .key = record.key, .mpp = info.mpp, .shapes = windows},
                                {.mpp = model.mpp, .withMasks = false, .overwrites = overwrites}, folder, job)
                         .images;
        }
    }
    if (count == 0) {
        throw Error(
            "nothing has been confirmed or rejected on an H&E slide with a scale, so there are no patches to export");
    }
    return count;
}

} // namespace histolens
