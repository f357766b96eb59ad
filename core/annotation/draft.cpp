#include "core/annotation/draft.h"

#include "core/base/error.h"
#include "core/geometry/figure.h"
#include "core/job/parallel.h"

#include <atomic>
#include <map>

namespace histolens {

namespace {

void tidyAll(std::vector<Draft>& drafts, Remarks& remarks, const JobControl& job)
{
    constexpr std::size_t batch = 256;
    std::atomic<qsizetype> repairs = 0;
    parallelFor((drafts.size() + batch - 1) / batch, 0, [&](std::size_t index) {
        const std::size_t first = index * batch;
        job.advance("Checking outlines", static_cast<double>(first) / static_cast<double>(drafts.size()));
        const StopFigures stop(job.stop);
        for (Draft& draft : std::span(drafts).subspan(first, std::min(batch, drafts.size() - first))) {
            bool wasRepaired = false;
            draft.shape.geometry = tidied(draft.form, std::move(draft.parts), &wasRepaired);
            repairs += wasRepaired && draft.shape.exists() ? 1 : 0;
        }
    });
    remarks.count("Outlines that crossed themselves and were repaired", repairs);
    remarks.count("Shapes that have no extent and were left out",
                  static_cast<qsizetype>(std::erase_if(drafts, [](const Draft& one) { return !one.shape.exists(); })));
}

/// A shape within an exclusion is an island in the hole, even if a careless outline lets it stick out a little.
bool cuts(const Draft& exclusion, const Draft& target)
{
    constexpr double islandShare = 0.98;
    const Geometry& hole = exclusion.shape.geometry;
    const Geometry& area = target.shape.geometry;
    if (target.isExclusion || target.layer != exclusion.layer || !area.isArea()) {
        return false;
    }
    if (!area.outlineMeets(hole.box())) {
        return area.contains(hole.box().centre());
    }
    const double shared = Figure(area).sharedWith(Figure(hole)).area();
    return shared > 0 && (exclusion.belongsToLast || shared < islandShare * area.area());
}

void cutHoles(std::vector<Draft>& drafts, Annotations& annotations, const JobControl& job)
{
    std::vector<Level0Rect> boxes(drafts.size());
    std::ranges::transform(drafts, boxes.begin(), [](const Draft& one) { return one.shape.geometry.box(); });
    const BoxIndex index(boxes);
    std::map<std::size_t, std::vector<Geometry>> holes;
    std::size_t last = 0;
    for (std::size_t at = 0; at < drafts.size(); ++at) {
        Draft& draft = drafts[at];
        last = draft.isExclusion ? last : at;
        if (!draft.isExclusion || !draft.shape.geometry.isArea()) {
            continue;
        }
        throwIfCancelled(job.stop);
        draft.belongsToLast = draft.belongsToLast && cuts(draft, drafts[last]);
        std::vector<std::size_t> targets{last};
        if (!draft.belongsToLast) {
            targets = index.meeting(boxes[at]);
            std::erase_if(targets, [&](std::size_t target) { return !cuts(draft, drafts[target]); });
        }
        for (const std::size_t target : targets) {
            holes[target].push_back(draft.shape.geometry);
        }
        if (targets.empty()) {
            draft.shape.className = exclusionClass;
            annotations.remarks.count("Exclusions that lie in no shape, and were kept in the class “Exclusion”");
        } else {
            draft.shape.geometry = {};
        }
    }
    for (const auto& [target, cutters] : holes) {
        Geometry& area = drafts[target].shape.geometry;
        area = tidied(Figure(area).without(Figure::unionOf(cutters)).toGeometry());
    }
}

} // namespace

void finishDrafts(std::vector<Draft> drafts, Annotations& annotations, const JobControl& job)
{
    if (std::ssize(drafts) > maxShapeCount) {
        throw Error(QString("it holds more than the limit of %1 shapes").arg(maxShapeCount));
    }
    tidyAll(drafts, annotations.remarks, job);
    if (std::ranges::any_of(drafts, &Draft::isExclusion)) {
        cutHoles(drafts, annotations, job);
    }
    for (Draft& draft : drafts) {
        if (draft.shape.exists()) {
            annotations.classes.adopt(draft.shape.className);
            annotations.shapes.push_back(shared(std::move(draft.shape)));
        }
    }
}

} // namespace histolens
