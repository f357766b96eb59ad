#include "core/train/patch_set.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/image/image_file.h"
#include "core/image/resample.h"
#include "core/job/parallel.h"
#include "core/nn/invariant_layout.h"

#include <QDir>
#include <opencv2/imgproc.hpp>

namespace histolens {
namespace {

constexpr int side = nn::InvariantLayout::windowPx;
constexpr std::size_t patchBytes = std::size_t{side} * side * 3;
constexpr qsizetype maxPatches = 400'000; // 11 GB; all of PatchCamelyon's training split has 262,144
constexpr qsizetype maxClasses = 64;

QStringList subfolders(const QString& folder)
{
    if (!QFileInfo(folder).isDir()) {
        throw Error(folder, "there is no such folder");
    }
    return QDir(folder).entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name);
}

} // namespace

QStringList findClasses(const QString& folder, const QString& positive)
{
    QStringList classes = subfolders(folder);
    if (classes.size() < 2 || classes.size() > maxClasses) {
        throw Error(folder, QString("it must hold one folder of images per class, 2 to %1 of them").arg(maxClasses));
    }
    const QStringList tumourNames = positive.isEmpty() ? QStringList{"1", "tumor", "tumour"} : QStringList{positive};
    QStringList matches = classes;
    matches.removeIf([&](const QString& name) { return !tumourNames.contains(name, Qt::CaseInsensitive); });
    if (matches.size() != 1) {
        throw Error(folder, "name the tumour class with --positive; the classes are " + classes.join(", "));
    }
    classes.move(classes.indexOf(matches.front()), classes.size() - 1);
    return classes;
}

PatchSet::PatchSet(const QString& folder, const QStringList& classes, double downsample, int threads,
                   const JobControl& job)
{
    QStringList paths;
    for (const QString& name : subfolders(folder)) {
        const qsizetype label = classes.indexOf(name, 0, Qt::CaseInsensitive);
        if (label < 0) {
            throw Error(QDir(folder).filePath(name), "this is not one of the classes " + classes.join(", "));
        }
        paths += findFiles(QDir(folder).filePath(name), imageSuffixes());
        m_labels.resize(paths.size(), label);
    }
    for (qsizetype label = 0; label < classes.size(); ++label) {
        if (std::ranges::find(m_labels, label) == m_labels.end()) {
            throw Error(folder, QString("there are no images of class \"%1\"").arg(classes[label]));
        }
    }
    if (paths.size() > maxPatches) {
        throw Error(folder, QString("it holds more than the limit of %1 images").arg(maxPatches));
    }
    m_pixels.resize(size() * patchBytes);
    parallelFor(size(), threads, [&](std::size_t index) {
        job.advance("Reading images", static_cast<double>(index) / static_cast<double>(size()));
        const Pixels window = centreWindow(readImage(paths.at(static_cast<qsizetype>(index))), downsample, side);
        cv::cvtColor(window, cv::Mat(side, side, CV_8UC3, &m_pixels[index * patchBytes]), cv::COLOR_BGRA2RGB);
    });
}

std::span<const std::uint8_t> PatchSet::pixels(std::size_t first, std::size_t count) const
{
    return std::span(m_pixels).subspan(first * patchBytes, count * patchBytes);
}

} // namespace histolens
