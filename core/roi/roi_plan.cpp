#include "core/roi/roi_plan.h"

#include "core/base/error.h"
#include "core/geometry/to_qt.h"

namespace histolens {

namespace {

constexpr std::size_t maxRois = 5'000'000;
constexpr double maxEnlargement = 8;

ShapeList acceptedAreas(const ShapeList& shapes, Remarks& remarks)
{
    ShapeList areas;
    for (const ShapePtr& shape : shapes) {
        if (!shape->geometry.isArea()) {
            remarks.count("Lines and points, which have no area and are left out");
        } else if (shape->isModelMade) {
            remarks.count("Model-made shapes, which are left out until a person accepts them");
        } else if (!shape->dispute.isNull()) {
            throw Error("some shapes were changed in two places; choose which version to keep first");
        } else {
            areas.push_back(shape);
        }
    }
    if (areas.empty()) {
        throw Error(("there is no area to export. " + remarks.lines().join(' ')).trimmed());
    }
    return areas;
}

/// Level-0 pixels for each of an image's.
cv::Size2d downsampleFor(const RoiSource& source, const RoiOptions& options)
{
    if (!options.mpp) {
        return {1, 1};
    }
    if (!source.mpp) {
        throw Error("the slide states no believable scale, so it must be given before another can be chosen");
    }
    if (*options.mpp * maxEnlargement < source.mpp->mean()) {
        throw Error(QString("the slide has %1 µm/px, which cannot be enlarged more than %2 times")
                        .arg(source.mpp->mean())
                        .arg(maxEnlargement));
    }
    return {*options.mpp / source.mpp->x, *options.mpp / source.mpp->y};
}

/// By label. A name that fits no class exactly may differ in letter case.
std::vector<bool> wantedLabels(const QStringList& classes, const QStringList& names)
{
    std::vector<bool> isWanted(classes.size() + 1, names.isEmpty());
    for (const QString& name : names) {
        const qsizetype index =
            classes.indexOf(name, 0, classes.contains(name) ? Qt::CaseSensitive : Qt::CaseInsensitive);
        if (index < 0) {
            throw Error("no area has the class “" + name + "”; the classes are " + classes.join(", "));
        }
        isWanted[index + 1] = true;
    }
    return isWanted;
}

void planRegions(RoiPlan& plan, const std::vector<bool>& isWanted, const Level0Rect& slide, cv::Size2d downsample)
{
    for (const ShapePtr& shape : plan.labels.areas()) {
        const int label = static_cast<int>(plan.labels.classes().indexOf(classLabel(shape->className))) + 1;
        const QRectF part = toQt(shape->geometry.box()) & toQt(slide);
        if (!isWanted[label] || part.isEmpty()) {
            plan.remarks.count("Areas that lie outside the slide", isWanted[label] ? 1 : 0);
            continue;
        }
        // Rounding must not add a row to a box that lies on whole pixels.
        constexpr double slack = 1e-6;
        const cv::Point first(cvFloor(part.left() / downsample.width + slack),
                              cvFloor(part.top() / downsample.height + slack));
        const cv::Size size(std::max(1, cvCeil(part.right() / downsample.width - slack) - first.x),
                            std::max(1, cvCeil(part.bottom() / downsample.height - slack) - first.y));
        const Level0Rect box{.x = first.x * downsample.width,
                             .y = first.y * downsample.height,
                             .width = size.width * downsample.width,
                             .height = size.height * downsample.height};
        plan.rois.push_back({.box = box,
                             .size = size,
                             .label = label,
                             .coverage = std::min(1.0, shape->geometry.area() / (box.width * box.height)),
                             .shape = shape});
    }
}

void planTiles(RoiPlan& plan, const std::vector<bool>& isWanted, const RoiOptions& options, cv::Size2d downsample,
               const JobControl& job)
{
    const auto consider = [&](const Level0Rect& tile, const std::vector<double>& shares) {
        PlannedRoi best{.box = tile, .size = {options.tilePx, options.tilePx}};
        for (int label = 1; label <= std::ssize(shares); ++label) {
            if (isWanted[label] && shares[label - 1] > best.coverage) {
                best.label = label;
                best.coverage = shares[label - 1];
            }
        }
        if (best.label != 0 && best.coverage >= options.minCoverage) {
            plan.rois.push_back(best);
        }
        if (plan.rois.size() > maxRois) {
            throw Error(QString("there would be more than the limit of %1 tiles").arg(maxRois));
        }
    };
    plan.labels.forEachTile(downsample * static_cast<double>(options.tilePx), options.tilePx, job, consider);
}

} // namespace

bool PlannedRoi::isHuge() const
{
    constexpr qint64 mostPixels = qint64{RoiOptions::mostTilePx} * RoiOptions::mostTilePx;
    constexpr int longestJpeg = 65'000;

    return qint64{size.width} * size.height > mostPixels || std::max(size.width, size.height) > longestJpeg;
}

RoiPlan planRois(const RoiSource& source, const RoiOptions& options, const JobControl& job)
try {
    job.advance("Planning", 0);
    const cv::Size size = source.slide->info().size();
    const Level0Rect slide{.width = static_cast<double>(size.width), .height = static_cast<double>(size.height)};
    Remarks remarks;
    RoiPlan plan{.labels = {acceptedAreas(source.shapes, remarks), slide},
                 .mpp = options.mpp ? Mpp::square(*options.mpp) : source.mpp};
    plan.remarks = remarks;
    const std::vector<bool> isWanted = wantedLabels(plan.labels.classes(), options.classes);
    if (options.tilePx > 0) {
        planTiles(plan, isWanted, options, downsampleFor(source, options), job);
    } else {
        planRegions(plan, isWanted, slide, downsampleFor(source, options));
    }
    if (plan.rois.empty()) {
        throw Error(options.tilePx > 0 ? "no tile is covered enough; try smaller tiles or a lower coverage"
                                       : "the areas lie outside the slide");
    }
    return plan;
} catch (const Error& error) {
    throw Error(source.slide->path(), messageOf(error));
}

} // namespace histolens
