#include "core/train/slide_examples.h"

#include "core/detect/scan_plan.h"
#include "core/geometry/spans.h"
#include "core/job/parallel.h"
#include <opencv2/imgproc.hpp>

namespace histolens {

namespace {

/// Of the normal windows, where any reviewer has rejected a candidate.
constexpr double rejectedShare = 0.1;

cv::Mat1b otsuTissue(const Pixels& overview)
{
    cv::Mat colours;
    cv::cvtColor(overview, colours, cv::COLOR_BGRA2BGR);
    cv::cvtColor(colours, colours, cv::COLOR_BGR2HSV);
    cv::Mat1b saturation;
    cv::extractChannel(colours, saturation, 1);
    cv::threshold(saturation, saturation, 0, 255, cv::THRESH_BINARY | cv::THRESH_OTSU);
    return saturation;
}

/// Also marks the pixels that the outlines pass through, so that no area is too small to be found.
cv::Mat1b pixelsTouched(const std::vector<Geometry>& areas, const Level0Rect& box, cv::Size size)
{
    cv::Mat1b mask = cellsWithin(areas, box, size);
    for (const Geometry& area : areas) {
        for (const Level0Ring& ring : area.parts() | std::views::join) {
            std::vector<cv::Point> corners;
            for (const auto [x, y] : ring) {
                corners.emplace_back(cvFloor((x - box.x) * size.width / box.width),
                                     cvFloor((y - box.y) * size.height / box.height));
            }
            cv::polylines(mask, corners, false, 255, 1, cv::LINE_4);
        }
    }
    return mask;
}

} // namespace

SlideExamples::Areas::Areas(std::vector<Geometry> geometries)
    : all(std::move(geometries)), index(all | std::views::transform(&Geometry::box) | std::ranges::to<std::vector>())
{
}

bool SlideExamples::Areas::meet(const Level0Rect& box) const
{
    return std::ranges::any_of(index.meeting(box), [&](std::size_t one) {
        return all[one].outlineMeets(box) || (all[one].isArea() && all[one].contains(box.centre()));
    });
}

bool SlideExamples::Areas::hold(const Level0Rect& box) const
{
    return std::ranges::any_of(index.meeting(box), [&](std::size_t one) {
        return all[one].contains(box.centre()) && !all[one].outlineMeets(box);
    });
}

SlideExamples::SlideExamples(const std::vector<TrainingSlide>& slides, Model model, const Options& options,
                             const JobControl& job)
    : m_model(std::move(model)), m_slides(slides.size())
{
    parallelFor(slides.size(), options.threads, [&](std::size_t index) {
        job.advance("Finding tissue", static_cast<double>(index) / static_cast<double>(slides.size()));
        m_slides[index] = prepare(slides[index], options, {.stop = job.stop});
    });
    for (std::size_t index = 0; index < slides.size(); ++index) {
        for (const int label : {0, 1}) {
            if (Random random(index); findPlace(m_slides[index], label, false, random)) {
                m_having.at(label).push_back(index);
            }
        }
        if (!m_slides[index].rejected.isEmpty()) {
            m_havingRejected.push_back(index);
        }
    }
}

SlideExamples::Prepared SlideExamples::prepare(const TrainingSlide& slide, const Options& options,
                                               const JobControl& job) const
{
    const SlideTruth& truth = slide.truth;
    // The fine grid of the bundled detector gives a mask with the detail that drawing places needs.
    Model fine = m_model;
    fine.stridePx = std::max(1, cvRound(7.8 / m_model.mpp));
    const auto opened = m_open[truth.path];
    const ScanArea area = planWindows(*opened, truth.mpp, fine, 1, job);
    const Level0Rect box = area.grid.toSlide(cv::Rect({}, area.grid.size));
    const cv::Size size = area.tissue.size();
    Prepared prepared{.path = truth.path,
                      .downsample = area.grid.step / static_cast<double>(fine.stridePx),
                      .needsOutline = slide.negatives == Negatives::Outlined,
                      .tumour = Areas(truth.outlines.tumour),
                      .normal = Areas(truth.outlines.normal),
                      .ignored = Areas(truth.outlines.ignored)};

    const int reach = cvCeil(m_model.labelledPx / 2.0 * prepared.downsample.width * size.width / box.width);
    cv::Mat1b tumour = pixelsTouched(truth.outlines.tumour, box, size);
    cv::dilate(tumour, tumour, cv::Mat1b::ones(2 * reach + 1, 2 * reach + 1));
    prepared.places[1] = PlacePicker(tumour, box);
    if (slide.negatives != Negatives::None) {
        cv::Mat1b normal =
            options.usesOtsu ? otsuTissue(readOverview(*opened, area.grid, size, 1, job)) : area.tissue.clone();
        normal.setTo(0, cellsWithin(truth.outlines.tumour, box, size));
        prepared.places[0] =
            PlacePicker(prepared.needsOutline ? normal & pixelsTouched(truth.outlines.normal, box, size) : normal, box);
    }
    if (options.minesRejected) {
        prepared.rejected = PlacePicker(pixelsTouched(truth.rejected, box, size), box);
    }
    return prepared;
}

Level0Rect SlideExamples::boxAt(const Prepared& slide, Level0Point centre, int sidePx)
{
    const cv::Size2d size = slide.downsample * static_cast<double>(sidePx);
    return {
        .x = centre.x - size.width / 2, .y = centre.y - size.height / 2, .width = size.width, .height = size.height};
}

std::optional<Level0Point> SlideExamples::findPlace(const Prepared& slide, int label, bool isRejected,
                                                    Random& random) const
{
    constexpr int tries = 200;
    const PlacePicker& places = isRejected ? slide.rejected : slide.places.at(label);
    // On whole pixels of the model's scale, so that a stored level is read as it is, as in a scan.
    const auto snapped = [&](double at, double step) {
        return (std::round(at / step) + m_model.windowPx % 2 / 2.0) * step;
    };
    for (int attempt = 0; attempt < tries && !places.isEmpty(); ++attempt) {
        const Level0Point drawn = places.draw(random);
        const Level0Point centre{.x = snapped(drawn.x, slide.downsample.width),
                                 .y = snapped(drawn.y, slide.downsample.height)};
        const Level0Rect labelled = boxAt(slide, centre, m_model.labelledPx);
        const bool mayBeNormal = isRejected || !slide.needsOutline || slide.normal.hold(labelled);
        if (slide.tumour.meet(labelled) == (label == 1) && (label == 1 || mayBeNormal) &&
            !slide.ignored.meet(labelled)) {
            return centre;
        }
    }
    return std::nullopt;
}

SlideExamples::Draw SlideExamples::drawPlaced(int label, Random& random) const
{
    constexpr int tries = 100;
    for (int attempt = 1;; ++attempt) {
        const bool isRejected = label == 0 && !m_havingRejected.empty() && unitRandom(random) < rejectedShare;
        const std::size_t index = anyOf(isRejected ? m_havingRejected : m_having.at(label), random);
        const Prepared& slide = m_slides[index];
        if (const std::optional<Level0Point> centre = findPlace(slide, label, isRejected, random)) {
            const Region region =
                m_open[slide.path]->read(boxAt(slide, *centre, m_model.windowPx), {m_model.windowPx, m_model.windowPx});
            if (region.unreadable.empty()) {
                return {.slide = index, .centre = *centre, .window = region.pixels};
            }
        }
        if (attempt == tries) {
            throw Error(slide.path, "the file is damaged: the windows to train on cannot be read");
        }
    }
}

Example SlideExamples::validationExample(std::size_t index) const
{
    Random random = randomFor(0, 0, index);
    const int label = static_cast<int>(index % 2);
    return {.window = draw(label, random), .label = label};
}

} // namespace histolens
