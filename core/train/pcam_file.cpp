#include "core/train/pcam_file.h"

#include "core/base/files.h"
#include "core/base/hdf5.h"
#include "core/image/resample.h"
#include <QDir>
#include <opencv2/imgproc.hpp>

namespace histolens {

struct PcamFile::Images {
    HighFive::DataSet set;
    std::vector<std::size_t> shape = set.getDimensions();
    std::mutex mutex;
};

QString PcamFile::find(const QString& place, const QString& split)
{
    const QString name = "camelyonpatch_level_2_split_" + split + "_x.h5";
    const QString path = QFileInfo(place).isDir() ? QDir(place).filePath(name) : place;
    if (path.endsWith(".h5.gz") || (!QFile::exists(path) && QFile::exists(path + ".gz"))) {
        throw Error(place, "unpack its .h5.gz files first, with gunzip");
    }
    return path.endsWith(".h5", Qt::CaseInsensitive) && QFile::exists(path) ? path : QString();
}

PcamFile::PcamFile(const QString& path, bool hasLabels, double downsample, int windowPx)
    : m_path(path), m_downsample(downsample), m_windowPx(windowPx)
{
    requireFile(path);
    withHdf5(path, [&] { m_images = std::make_unique<Images>(HighFive::File(path.toStdString()).getDataSet("x")); });
    constexpr std::size_t maxCount = 100'000'000;
    const auto& shape = m_images->shape;
    if (shape.size() != 4 || shape[3] != 3 || shape[0] == 0 || shape[0] > maxCount || shape[1] - 1 > 4096 ||
        shape[2] - 1 > 4096 || m_images->set.getDataType().getSize() != 1) {
        throw Error(path, "its data set x must hold images of bytes, as count × height × width × 3");
    }
    m_labels.resize(shape[0]);
    const QString labels = path.chopped(4) + "y.h5";
    if (hasLabels) {
        requireFile(labels);
        withHdf5(labels, [&] {
            const HighFive::DataSet set = HighFive::File(labels.toStdString()).getDataSet("y");
            if (set.getElementCount() != shape[0]) {
                throw Error(labels, "it does not have one label for each image");
            }
            set.read_raw(m_labels.data());
        });
    }
    for (std::size_t index = 0; index < m_labels.size(); ++index) {
        (m_labels[index] < 2 ? m_byClass.at(m_labels[index]) : throw Error(labels, "its labels must be 0 and 1"))
            .push_back(index);
    }
    if (hasLabels && (m_byClass[0].empty() || m_byClass[1].empty())) {
        throw Error(labels, "it must have both of the labels 0 and 1");
    }
}

PcamFile::~PcamFile() = default;

Pixels PcamFile::draw(int label, Random& random) const
{
    return validationExample(anyOf(m_byClass.at(label), random)).window;
}

Example PcamFile::validationExample(std::size_t index) const
{
    const auto& shape = m_images->shape;
    cv::Mat3b colours(static_cast<int>(shape[1]), static_cast<int>(shape[2]));
    {
        const std::scoped_lock lock(m_images->mutex);
        withHdf5(m_path,
                 [&] { m_images->set.select({index, 0, 0, 0}, {1, shape[1], shape[2], 3}).read_raw(colours.data); });
    }
    Pixels image;
    cv::cvtColor(colours, image, cv::COLOR_RGB2BGRA);
    return {.window = centreWindow(image, m_downsample, m_windowPx), .label = m_labels[index]};
}

} // namespace histolens
