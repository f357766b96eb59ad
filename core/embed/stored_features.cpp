#include "core/embed/stored_features.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/logit.h"
#include "core/detect/scan_plan.h"
#include "core/embed/embed.h"
#include "core/geometry/figure.h"

#include "core/image/image_file.h"
#include "core/probe/roi_features.h"

#include "core/roi/roi_folder.h"
#include "core/workspace/stored_scan.h"
#include <QCryptographicHash>
#include <QDir>

namespace histolens {

namespace {

QString featurePath(const Workspace& workspace, const SlideRecord& slide, const Model& encoder)
{
    const QString settings = encoder.identity() + QString::number(slide.calibration.value_or(Mpp()).mean(), 'g', 17);
    return workspace.results().slideFolder(slide.key) + "/features1-" +
           QCryptographicHash::hash(settings.toUtf8(), QCryptographicHash::Sha256).toHex().left(16) + ".h5";
}

std::vector<int> rowsOf(const FeatureSet& set, int source)
{
    return std::views::iota(0, set.rows.rows) |
           std::views::filter([&](int row) { return set.items[row].source == source; }) |
           std::ranges::to<std::vector>();
}

} // namespace

bool isEmbedded(const Workspace& workspace, const SlideRecord& slide, const Model& encoder)
{
    return QFile::exists(featurePath(workspace, slide, encoder));
}

FeatureSet tileFeatures(const Workspace& workspace, const SlideRecord& slide, const Model& encoder,
                        const JobControl& job)
{
    const QString path = featurePath(workspace, slide, encoder);
    if (!QFile::exists(path)) {
        embedSlide(Slide(slide.path), encoder, {.out = path, .mpp = slide.calibration.transform(&Mpp::mean)}, job);
    }
    try {
        FeatureSet set = readFeatures(path);
        set.sources = {{.name = slide.name(), .path = slide.path, .key = slide.key}};
        return set;
    } catch (const Error&) {
        QFile::remove(path); // so that the next try makes it anew
        throw;
    }
}

FeatureSet roiFeatures(const QString& folder, const Model& encoder, const JobControl& job)
{
    const Workspace workspace(folder);
    const bool isWorkspace = QFile::exists(workspace.databasePath());
    std::vector<ProbeItem> items;
    if (isWorkspace || QDir(folder).exists(manifestName)) {
        items = listProbeItems({.path = folder}, job);
    } else {
        for (const QString& path : expandFolders({folder}, imageSuffixes())) {
            items.push_back({.roi = {.path = path}, .label = QFileInfo(path).dir().dirName()});
        }
    }
    if (items.empty()) {
        throw Error(folder, "there are no areas with a class here");
    }
    FeatureSet set{.rows = embedRois(items | std::views::transform(&ProbeItem::roi) | std::ranges::to<std::vector>(),
                                     encoder, {}, job)
                               .rows,
                   .hasOwnClasses = true,
                   .encoder = encoder.identity()};
    const std::vector<SlideRecord> slides = isWorkspace ? workspace.slides() : std::vector<SlideRecord>();
    for (const auto& [roi, label, group, split] : items) {
        if (set.sources.empty() || set.sources.back().path != roi.path) {
            const auto slide = std::ranges::find(slides, roi.path, &SlideRecord::path);
            set.sources.push_back({.name = QFileInfo(roi.path).fileName(),
                                   .path = roi.path,
                                   .key = slide != slides.end() ? slide->key : QString()});
        }
        set.items.push_back(
            {.source = static_cast<int>(set.sources.size()) - 1, .box = roi.area.box(), .label = set.labelOf(label)});
    }
    return set;
}

std::vector<std::vector<int>> rowsIn(const FeatureSet& set, int source, const ShapeList& shapes)
{
    const std::vector<int> rows = shapes.empty() ? std::vector<int>() : rowsOf(set, source);
    const BoxIndex index(rows | std::views::transform([&](int row) { return set.items[row].box; }) |
                         std::ranges::to<std::vector>());
    std::vector<std::vector<int>> inside;
    for (const ShapePtr& shape : shapes) {
        const Geometry& geometry = shape->geometry;
        const auto select = [&](const Level0Rect& around, const auto& accepts) {
            for (const std::size_t position : index.meeting(around)) {
                if (accepts(set.items[rows[position]].box)) {
                    inside.back().push_back(rows[position]);
                }
            }
        };
        inside.emplace_back();
        select(geometry.box(), [&](const Level0Rect& box) {
            return geometry.isArea() ? geometry.contains(box.centre()) : geometry.outlineMeets(box);
        });
        if (inside.back().empty() && geometry.isArea()) {
            select(Level0Rect::around(Figure(geometry).innerPoint(), 0), [](const Level0Rect&) { return true; });
        }
    }
    return inside;
}

void labelByShapes(FeatureSet& set, int source, ShapeList shapes)
{
    std::erase_if(shapes, [](const ShapePtr& shape) { return shape->className.isEmpty() || shape->isModelMade; });
    std::ranges::stable_sort(shapes, std::greater(), [](const ShapePtr& shape) { return shape->geometry.area(); });
    const std::vector<std::vector<int>> inside = rowsIn(set, source, shapes);
    for (const auto& [shape, rows] : std::views::zip(shapes, inside)) {
        std::ranges::for_each(rows,
                              [&, label = set.labelOf(shape->className)](int row) { set.items[row].label = label; });
    }
}

std::vector<float> tumourScores(const FeatureSet& set, const Workspace& workspace, const Model& model,
                                const JobControl& job)
{
    std::vector<float> scores(set.items.size(), NAN);
    for (const SlideRecord& record : model.findsTumour() ? workspace.slides() : std::vector<SlideRecord>()) {
        const auto source = std::ranges::find(set.sources, record.key, &FeatureSet::Source::key);
        if (source == set.sources.end() ||
            workspace.results().scanState(record.key).value_or(ScanState()).scannedShare == 0) {
            continue;
        }
        const Slide slide(record.path);
        const HeatmapGrid grid =
            planScan(slide, record.calibration ? record.calibration : slide.info().mpp, model, 0, job).grid;
        const Heatmap map =
            StoredScan(workspace.results().slideFolder(record.key), grid, model, Precision::Auto).maps().front();
        for (const int row : rowsOf(set, static_cast<int>(source - set.sources.begin()))) {
            const Level0Rect& box = set.items[row].box;
            const cv::Point first = grid.toCells({.x = box.x, .y = box.y});
            const cv::Point last = grid.toCells({.x = box.right(), .y = box.bottom()});
            const cv::Mat1f logits =
                map.read({first, cv::Size(std::max(1, last.x - first.x), std::max(1, last.y - first.y))});
            const cv::Mat1b known = analysedCells(logits);
            scores[row] = cv::hasNonZero(known) ? scoreOf(static_cast<float>(cv::mean(logits, known)[0])) : NAN;
        }
    }
    return scores;
}

} // namespace histolens
