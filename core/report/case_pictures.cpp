#include "core/report/case_pictures.h"

#include "core/base/error.h"
#include "core/detect/score_maps.h"
#include "core/render/badges.h"
#include "core/render/overview_image.h"
#include "core/report/slide_facts.h"
#include "core/review/kept_scan.h"
#include "core/review/review_painter.h"
#include "core/slide/content_key.h"

#include <QPainter>

namespace histolens {

namespace {

/// Paints at twice the image's size in points, so that lines and text are sharp in print.
QImage annotated(QImage image, const Level0Rect& area, const SlideInfo& info,
                 const std::function<void(QPainter&, const QTransform&)>& paint)
{
    image.setDevicePixelRatio(2);
    const QSize size = image.size() / 2;
    const Camera camera{.centre = area.centre(), .zoom = size.width() / area.width};
    QPainter painter(&image);
    QFont font = painter.font();
    font.setPixelSize(13);
    painter.setFont(font);
    paint(painter, camera.toScreen(size));
    paintScaleBar(painter, size, info, camera);
    painter.end();
    image.setDevicePixelRatio(1);
    return image;
}

} // namespace

std::pair<std::shared_ptr<const Slide>, SlideInfo> reopenSlide(const SlideRecord& record)
{
    const auto slide = std::make_shared<const Slide>(record.path);
    if (contentKey(*slide) != record.key) {
        throw Error(record.path, "the file has changed since it was added to its case");
    }
    return {slide, record.calibration ? withUserScale(slide->info(), *record.calibration) : slide->info()};
}

QImage slidePicture(const Workspace& workspace, const CaseSlide& entry, const Slide& slide, const SlideInfo& info)
{
    ScoreMaps maps;
    KeptScan kept = KeptScan::described(entry.review.completion.value_or(Completion()).scan);
    if (!kept.model.sha256.isEmpty() && QFileInfo::exists(workspace.reviewedFolder(entry.record.key))) {
        const Heatmap scores = kept.load(workspace, entry.record.key)->maps().front();
        maps.update(scores, kept.area, kept.settings.operatingPoint.smoothingUm, 0);
    }
    constexpr int side = 1400;
    QImage image = maps.smoothed().blockCount() > 0
                       ? overviewImage(slide, maps.smoothed(), {}, kept.settings.operatingPoint.threshold)
                       : slide.thumbnail(side);
    image = image.scaled(side, side, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    return annotated(image, info.bounds, info, [&](QPainter& painter, const QTransform& toImage) {
        for (int number = 0; const ReviewItem& lesion : entry.review.lesions()) {
            paintReviewOutline(painter, lesion, toImage, true);
            const QRectF box = toImage.mapRect(toQt(lesion.outline.box()));
            paintLabel(painter, QString::number(++number), {box.center().x(), std::max(box.top() - 4, 26.0)},
                       Qt::AlignHCenter | Qt::AlignBottom);
        }
    });
}

QImage lesionPicture(const ReviewItem& lesion, const Slide& slide, const SlideInfo& info, const std::stop_token& stop)
{
    const cv::Size size(900, 660);
    const Level0Rect area = frameAround(lesion, info.mpp, size.aspectRatio());
    const Pixels pixels = slide.read(area, size, stop).pixels;
    return annotated(viewAsImage(pixels).copy(), area, info, [&](QPainter& painter, const QTransform& toImage) {
        paintReviewOutline(painter, lesion, toImage, true);
        paintLabel(painter, sizeText(lesion.sizeMm), {hudMargin, hudMargin}, {});
    });
}

} // namespace histolens
