#include "core/roi/label_map.h"

#include "core/base/error.h"
#include "core/geometry/spans.h"
#include "core/geometry/to_qt.h"
#include <QTransform>
#include <cstring>

namespace histolens {

namespace {

ShapeList inLayers(ShapeList areas)
{
    std::ranges::stable_sort(
        areas, {}, [](const ShapePtr& one) { return std::pair(!one->className.isEmpty(), -one->geometry.area()); });
    return areas;
}

std::vector<Level0Rect> boxesOf(const ShapeList& areas)
{
    std::vector<Level0Rect> boxes(areas.size());
    std::ranges::transform(areas, boxes.begin(), [](const ShapePtr& one) { return one->geometry.box(); });
    return boxes;
}

QTransform toImage(const Level0Rect& box, cv::Size size)
{
    return QTransform::fromScale(size.width / box.width, size.height / box.height).translate(-box.x, -box.y);
}

std::vector<double> sharesIn(const cv::Mat1b& labels, qsizetype classes)
{
    std::vector<double> shares;
    for (int label = 1; label <= classes; ++label) {
        shares.push_back(cv::countNonZero(labels == label) / static_cast<double>(labels.total()));
    }
    return shares;
}

} // namespace

void paintArea(cv::Mat1b& image, const Level0Rect& box, const Geometry& area, uchar value)
{
    forEachSpan(area.trace(box, 0, toImage(box, image.size())), {0, 0, image.cols, image.rows},
                [&](int y, int first, int end) { std::memset(image[y] + first, value, end - first); });
}

LabelMap::LabelMap(ShapeList areas, const Level0Rect& slide)
    : m_areas(inLayers(std::move(areas))), m_slide(slide), m_index(boxesOf(m_areas))
{
    for (const ShapePtr& area : m_areas) {
        if (const QString name = classLabel(area->className); !m_classes.contains(name)) {
            m_classes.append(name);
        }
        if (m_classes.size() > maxLabels) {
            throw Error(QString("a mask cannot hold more than %1 classes").arg(maxLabels));
        }
    }
    m_classes.sort();
    for (const ShapePtr& area : m_areas) {
        m_labels.push_back(m_classes.indexOf(classLabel(area->className)) + 1);
    }
}

cv::Mat1b LabelMap::draw(const Level0Rect& box, cv::Size size) const
{
    return draw(box, size, m_index.meeting(box));
}

cv::Mat1b LabelMap::draw(const Level0Rect& box, cv::Size size, const std::vector<std::size_t>& areas) const
{
    cv::Mat1b labels(size, 0);
    for (const std::size_t area : areas) {
        paintArea(labels, box, m_areas[area]->geometry, m_labels[area]);
    }
    if (!m_slide.holds(box)) {
        cv::Mat1b onSlide(size, 0);
        paintArea(onSlide, box,
                  boxGeometry(Form::Rectangle, {.x = m_slide.x, .y = m_slide.y},
                              {.x = m_slide.right(), .y = m_slide.bottom()}),
                  255);
        labels &= onSlide;
    }
    return labels;
}

void LabelMap::forEachTile(cv::Size2d step, int tilePx, const JobControl& job, const OnTile& visit) const
{
    constexpr int finestCount = 512;
    const cv::Rect grid(0, 0, cvCeil(m_slide.right() / step.width), cvCeil(m_slide.bottom() / step.height));
    // Blocks of tiles are halved until no outline crosses them, so only the tiles on an outline are drawn.
    std::vector<std::pair<cv::Rect, std::vector<std::size_t>>> blocks{{grid, m_index.meeting(m_slide)}};
    while (!blocks.empty()) {
        throwIfCancelled(job.stop);
        auto [tiles, areas] = std::move(blocks.back());
        blocks.pop_back();
        const Level0Rect box{.x = tiles.x * step.width,
                             .y = tiles.y * step.height,
                             .width = tiles.width * step.width,
                             .height = tiles.height * step.height};
        bool isEven = m_slide.holds(box);
        std::erase_if(areas, [&](std::size_t area) {
            const bool crosses = m_areas[area]->geometry.outlineMeets(box);
            isEven = isEven && !crosses;
            return !crosses && !m_areas[area]->geometry.contains(box.centre());
        });
        if (areas.empty()) {
            continue;
        }
        if (tiles.size() == cv::Size(1, 1)) {
            const int side = isEven ? 1 : std::min(tilePx, finestCount);
            visit(box, sharesIn(draw(box, {side, side}, areas), m_classes.size()));
            continue;
        }
        const cv::Point cut =
            tiles.width > tiles.height ? cv::Point(tiles.width / 2, 0) : cv::Point(0, tiles.height / 2);
        blocks.emplace_back(cv::Rect(tiles.tl() + cut, tiles.br()), areas);
        blocks.emplace_back(
            cv::Rect(tiles.tl(), cv::Size(cut.x > 0 ? cut.x : tiles.width, cut.y > 0 ? cut.y : tiles.height)),
            std::move(areas));
    }
}

} // namespace histolens
