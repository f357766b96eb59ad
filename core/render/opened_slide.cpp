#include "core/render/opened_slide.h"

#include "core/slide/content_key.h"
#include "core/slide/tissue_mask.h"

#include <QFileInfo>

namespace histolens {

OpenedSlide openSlide(const QString& path, const JobControl& job)
{
    constexpr int thumbnailSide = 1024;
    constexpr int miniatureSide = 384;
    OpenedSlide opened{.slide = std::make_shared<const Slide>(QFileInfo(path).absoluteFilePath())};
    opened.key = contentKey(*opened.slide);
    opened.thumbnail = opened.slide->thumbnail(thumbnailSide, job.stop);
    opened.miniature =
        opened.thumbnail.scaled(miniatureSide, miniatureSide, Qt::KeepAspectRatio, Qt::SmoothTransformation);
    opened.tissue = tissueBounds(viewAsPixels(opened.thumbnail), opened.slide->info().bounds);
    return opened;
}

} // namespace histolens
