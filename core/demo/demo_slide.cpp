#include "core/demo/demo_slide.h"

#include "core/base/files.h"
#include "core/demo/synthetic_node.h"
#include "core/image/tiff_writer.h"
#include "core/slide/slide_info.h"

#include <QDir>
#include <QStandardPaths>

namespace histolens {

QString demoFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) +
           "/histolens/demo-" HISTOLENS_VERSION;
}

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
