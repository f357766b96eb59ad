#include "core/report/detect_slides.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/detect/scan.h"
#include "core/detect/scan_plan.h"
#include "core/report/slide_facts.h"
#include "core/slide/open_source.h"

#include "core/annotation/regions.h"
#include <QCryptographicHash>
#include <QDir>

namespace histolens {
namespace {

QString stemOf(const QString& slide)
{
    const QString stem = QFileInfo(slide).completeBaseName();
    return stem.count('.') == stem.size() ? "slide" : stem;
}

/// Stems that clash, on any file system, get a mark that does not depend on the order of the slides.
QStringList resultFolders(const QStringList& slides, const QString& out)
{
    QHash<QString, int> uses;
    for (const QString& slide : slides) {
        ++uses[stemOf(slide).toCaseFolded()];
    }
    QStringList folders;
    for (const QString& slide : slides) {
        QString name = stemOf(slide);
        if (uses[name.toCaseFolded()] > 1) {
            const QByteArray path = QFileInfo(slide).absoluteFilePath().toUtf8();
            name += '-' + QCryptographicHash::hash(path, QCryptographicHash::Sha256).toHex().left(8);
        }
        folders.append(QDir(out).filePath(name));
    }
    return folders;
}

QJsonObject detectSlide(const Slide& slide, std::optional<Mpp> mpp, const QString& folder, const Model& model,
                        const DetectOptions& options, const JobControl& job)
{
    const std::vector<Geometry> regions =
        options.region.isEmpty() ? std::vector<Geometry>() : regionsOf(options.region, slide.info());
    ScanArea area = planScan(slide, mpp, model, options.threads, job);
    area.regions = regions;
    const Engine engine = engineForScan(slide, area, model, options.precision, options.threads, job);
    const FindingSettings settings{
        .operatingPoint = {.smoothingUm = options.smoothingUm.value_or(model.operatingPoint.smoothingUm),
                           .threshold = options.threshold.value_or(model.operatingPoint.threshold)},
        .nmsRadiusUm = options.nmsRadiusUm.value_or(defaultNmsRadiusUm)};
    return writeResult(folder, slide, model,
                       {.mpp = mpp.value_or(Mpp()),
                        .precision = engine.precision(),
                        .settings = settings,
                        .area = area,
                        .maps = scan(slide, area, engine, emptyMaps(area.grid, model), options.threads, job)},
                       options.threads);
}

} // namespace

QString unusedResultFolder(const QString& slide, const QString& parent)
{
    const QString plain = QDir(parent).filePath(stemOf(slide));
    QString folder = plain;
    for (int number = 2; QFile::exists(folder); ++number) {
        folder = plain + '-' + QString::number(number);
    }
    return folder;
}

void detectSlides(const Model& model, const DetectOptions& options, const JobControl& job,
                  const std::function<void(const SlideOutcome&)>& onSlide)
{
    requireClassifier(model);
    QStringList slides = expandFolders(options.inputs, slideSuffixes());
    slides.removeIf([&](const QString& path) { return isResultImage(path) && !options.inputs.contains(path); });
    if (slides.isEmpty()) {
        throw Error(options.inputs.join(", "), "there are only results here, and no slides");
    }
    if (slides.size() > 1 && !options.region.isEmpty()) {
        throw Error(options.region, "a region belongs to one slide, and there are several");
    }
    requireWritable(QDir(options.out).filePath(summaryFileName));
    const QStringList folders = resultFolders(slides, options.out);
    for (qsizetype i = 0; i < slides.size(); ++i) {
        SlideOutcome outcome{.slide = slides[i], .folder = folders[i]};
        try {
            const Slide slide(outcome.slide);
            const auto mpp = options.mpp && takesGivenScale(slide.info(), slides.size()) ? Mpp::square(*options.mpp)
                                                                                         : slide.info().mpp;
            outcome.summary = detectSlide(slide, mpp, outcome.folder, model, options, job);
        } catch (const Error& error) {
            outcome.error = messageOf(error);
            // A mistyped path is no reason to disown an earlier result.
            if (QFile::exists(outcome.slide)) {
                QFile::remove(QDir(outcome.folder).filePath(summaryFileName));
            }
        }
        onSlide(outcome);
    }
}

} // namespace histolens
