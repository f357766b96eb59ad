#include "core/demo/demo_slide.h"

#include "core/base/files.h"
#include "core/demo/synthetic_node.h"
#include "core/image/tiff_writer.h"
#include "core/slide/slide_info.h"

#include <QDir>

namespace histolens {

QString makeDemoSlide(const QString& folder, const JobControl& job)
{
    QString path = QDir(folder).filePath("synthetic-lymph-node.tif");
    if (!QFile::exists(path)) {
        requireWritable(path);
        const TiffDescription description{.mpp = {syntheticNodeMpp, syntheticNodeMpp}, .text = syntheticDescription};
        writeFile(path, encodePyramidTiff(drawSyntheticNode(job), description));
    }
    return path;
}

} // namespace histolens
