#pragma once

#include "core/detect/heatmap.h"
#include "core/model/model.h"
#include "core/slide/slide_info.h"
#include <QTemporaryFile>

namespace histolens {

/// Streams features into an HDF5 file with TRIDENT's layout. Nothing is at `path` until it is finished.
/// Failures throw Error.
class FeatureWriter {
public:
    FeatureWriter(const QString& path, const Model& encoder);
    ~FeatureWriter();

    /// `corners` are the tiles' top-left ones, and are empty for images.
    void append(const cv::Mat1f& features, const std::vector<Level0Point>& corners);
    qint64 rows() const;

    void finishSlide(const QString& name, const SlideInfo& info, const HeatmapGrid& grid);
    void finishImages(const QStringList& paths);

private:
    struct State;
    void commit();

    std::unique_ptr<State> m_state;
};

} // namespace histolens
