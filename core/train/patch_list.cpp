#include "core/train/patch_list.h"

#include "core/annotation/shape.h"
#include "core/base/error.h"
#include "core/base/files.h"
#include "core/image/image_file.h"
#include "core/model/model.h"
#include "core/roi/roi_folder.h"
#include <random>

namespace histolens {

namespace {

constexpr qsizetype maxClasses = 64;

PatchList listRois(const QDir& folder, std::optional<double> mpp)
{
    const RoiFolder tables(folder.path());
    PatchList patches;
    for (const ManifestRow& row : tables.rows()) {
        // Anything may be in an area with no class, tumour too.
        if (row.className == classLabel({})) {
            continue;
        }
        if (!row.mpp && !mpp) {
            throw Error(folder.filePath(manifestName), "it has no scale for " + row.path + "; give one with --mpp");
        }
        // By its folder, because the user may have corrected the class in the manifest.
        const int maskValue = tables.valueOfFolder(QFileInfo(row.mask).dir().dirName());
        patches.push_back({.path = folder.filePath(row.path),
                           .className = row.className,
                           .mpp = row.mpp.value_or(mpp.value_or(0)),
                           .slide = row.slide,
                           .mask = row.mask.isEmpty() || maskValue == 0 ? QString() : folder.filePath(row.mask),
                           .maskValue = maskValue,
                           .coverage = row.coverage,
                           .isRoi = true});
    }
    return patches;
}

QSet<QString> classesIn(const PatchList& patches)
{
    QSet<QString> classes;
    for (const PatchFile& patch : patches) {
        classes.insert(patch.className);
    }
    return classes;
}

} // namespace

PatchList listPatches(const QString& folder, std::optional<double> mpp)
{
    if (!QFileInfo(folder).isDir()) {
        throw Error(folder, "there is no such folder");
    }
    if (QDir(folder).exists(manifestName)) {
        return listRois(folder, mpp);
    }
    if (!mpp) {
        throw Error(folder, QString("it has no %1, so give the images' scale with --mpp").arg(manifestName));
    }
    PatchList patches;
    for (const QString& name : QDir(folder).entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name)) {
        const QStringList paths = findFiles(QDir(folder).filePath(name), imageSuffixes());
        if (paths.isEmpty()) {
            throw Error(folder, "there are no images of class \"" + name + '"');
        }
        for (const QString& path : paths) {
            patches.push_back({.path = path, .className = name, .mpp = *mpp});
        }
    }
    return patches;
}

QStringList findClasses(const QString& folder, const PatchList& patches, const QString& positive)
{
    QStringList classes = classesIn(patches).values();
    classes.sort();
    if (classes.size() < 2 || classes.size() > maxClasses) {
        throw Error(folder, QString("it must hold one folder of images per class, 2 to %1 of them").arg(maxClasses));
    }
    const int tumour = findPositive(classes, positive);
    if (tumour < 0) {
        throw Error(folder, "name the tumour class with --positive; the classes are " + classes.join(", "));
    }
    classes.move(tumour, classes.size() - 1);
    return classes;
}

QSet<QString> groupsToHoldOut(const QMap<QString, QSet<QString>>& classesOf, std::uint64_t seed)
{
    QHash<QString, int> slidesLeft;
    for (const QSet<QString>& classes : classesOf) {
        for (const QString& name : classes) {
            ++slidesLeft[name];
        }
    }
    QStringList slides = classesOf.keys();
    slides.removeAll(QString());
    std::ranges::shuffle(slides, std::mt19937_64(seed));
    QSet<QString> held;
    QSet<QString> heldClasses;
    for (const QString& slide : slides) {
        const QSet<QString>& classes = classesOf[slide];
        const bool isSpare = std::ranges::all_of(classes, [&](const QString& name) { return slidesLeft[name] > 1; });
        if (isSpare && (held.size() < slides.size() / 5 || !heldClasses.contains(classes))) {
            held.insert(slide);
            heldClasses += classes;
            for (const QString& name : classes) {
                --slidesLeft[name];
            }
        }
    }
    return heldClasses.size() < slidesLeft.size() ? QSet<QString>() : held;
}

PatchList holdOutSlides(PatchList& patches, std::uint64_t seed)
{
    QMap<QString, QSet<QString>> classesOf;
    for (const PatchFile& patch : patches) {
        classesOf[patch.slide].insert(patch.className);
    }
    const QSet<QString> held = groupsToHoldOut(classesOf, seed);
    const auto rest =
        std::ranges::stable_partition(patches, [&](const PatchFile& patch) { return !held.contains(patch.slide); });
    PatchList valid(rest.begin(), rest.end());
    patches.erase(rest.begin(), rest.end());
    return valid;
}

} // namespace histolens
