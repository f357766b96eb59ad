#include "core/embed/map_data.h"

#include "core/base/error.h"
#include "core/base/table.h"
#include "core/base/text.h"
#include "core/embed/clusters.h"
#include "core/embed/stored_features.h"
#include "core/evaluate/camelyon.h"
#include "core/slide/content_key.h"
#include "core/workspace/shape_book.h"
#include <QFile>

namespace histolens {

FeatureSet featuresFor(const MapSource& source, const Workspace& workspace, const Model& encoder, const JobControl& job)
{
    using enum MapSource::Kind;
    if (source.kind == Annotations || source.kind == Images) {
        return roiFeatures(source.kind == Images ? source.path : workspace.folder(), encoder, job);
    }
    std::vector<SlideRecord> slides = source.kind == Slide ? std::vector{source.slide} : workspace.slides();
    std::erase_if(slides, [](const SlideRecord& slide) { return !QFile::exists(slide.path); });
    FeatureSet set = source.kind == File ? readFeatures(source.path) : FeatureSet();
    for (const SlideRecord& slide : slides) {
        if (source.kind != File) {
            set.append(tileFeatures(workspace, slide, encoder, job));
        } else if (FeatureSet::Source& own = set.sources.front();
                   own.path.isEmpty() &&
                   (own.name == slideCode(slide.key) || slideNameOf(own.name) == slideNameOf(slide.path))) {
            own = {.name = slide.name(), .path = slide.path, .key = slide.key};
        }
    }
    if (set.items.empty()) {
        throw Error("Open a slide first.");
    }
    return set;
}

Groups groupsBy(Colouring colouring, FeatureSet set, int clusters, const Workspace& workspace, const Model& detector,
                const JobControl& job)
{
    if (colouring == Colouring::Score) {
        return {.scores = tumourScores(set, workspace, detector, job)};
    }
    Groups groups;
    if (colouring == Colouring::Cluster) {
        const MeasuredRows centres = findCentres(set.rows, clusters, 25, 0, 0, job.stop);
        groups.numbers = nearestCentres(set.rows, centres, 1, 0, job.stop);
        for (int number = 1; number <= centres.rows.rows; ++number) {
            groups.names.append(QString("Cluster %1").arg(number));
        }
        return groups;
    }
    for (int source = 0; colouring == Colouring::Class && source < std::ssize(set.sources); ++source) {
        if (const QString& key = set.sources[source].key; !key.isEmpty() && !set.hasOwnClasses) {
            labelByShapes(set, source, storedShapes(workspace, key).existing());
        }
    }
    groups.names = colouring == Colouring::Class ? set.classes
                                                 : set.sources | std::views::transform(&FeatureSet::Source::name) |
                                                       std::ranges::to<QStringList>();
    groups.numbers =
        set.items |
        std::views::transform(colouring == Colouring::Class ? &FeatureSet::Item::label : &FeatureSet::Item::source) |
        std::ranges::to<std::vector>();
    return groups;
}

QByteArray mapTable(const FeatureSet& set, std::span<const cv::Point2f> points, const Groups& groups)
{
    const auto nameOf = [](const FeatureSet::Source& source) {
        return source.key.isEmpty() ? source.name : slideCode(source.key);
    };
    QByteArray table =
        csvLine({"x", "y", "source", "left", "top", "width", "height", groups.scores.empty() ? "group" : "score"});
    for (std::size_t row = 0; row < points.size(); ++row) {
        const auto& [source, box, label] = set.items[row];
        QString group = row < groups.numbers.size() ? groups.names.value(groups.numbers[row]) : QString();
        group = row < groups.scores.size() && !std::isnan(groups.scores[row]) ? floatText(groups.scores[row]) : group;
        table += csvLine({floatText(points[row].x), floatText(points[row].y), nameOf(set.sources[source]),
                          numberText(box.x), numberText(box.y), numberText(box.width), numberText(box.height),
                          group == set.sources[source].name ? nameOf(set.sources[source]) : group});
    }
    return table;
}

} // namespace histolens
