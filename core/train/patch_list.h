#pragma once

#include <QMap>
#include <QSet>
#include <QStringList>
#include <optional>
#include <vector>

namespace histolens {

/// An image with a class.
struct PatchFile {
    QString path;
    QString className;
    double mpp = 0;
    // A manifest gives these.
    QString slide;
    QString mask;
    int maskValue = 0;
    double coverage = 1;
    bool isRoi = false; ///< its class may lie anywhere in it, rather than at its centre
};
using PatchList = std::vector<PatchFile>;

/// The images of a folder of exported ROIs, or else of a folder with one folder per class.
/// `mpp` is for those whose scale no manifest gives. Throws Error.
PatchList listPatches(const QString& folder, std::optional<double> mpp);

/// The names of the classes, with tumour last. Tumour is the one named `positive`, or if that is empty the one named
/// 1, tumor or tumour in any letter case. Throws Error, naming `folder`, if that does not single one out.
QStringList findClasses(const QString& folder, const PatchList& patches, const QString& positive);

/// About a fifth of the slides or cases, such that both parts have every class. Empty if that cannot be.
QSet<QString> groupsToHoldOut(const QMap<QString, QSet<QString>>& classesOf, std::uint64_t seed);
/// Moves those slides out of `patches`.
PatchList holdOutSlides(PatchList& patches, std::uint64_t seed);

} // namespace histolens
