#pragma once

#include "core/job/job_control.h"
#include "core/train/examples.h"
#include "core/train/patch_list.h"

namespace histolens {

/// The size and the scale of a model's windows.
struct WindowScale {
    int px = 0;
    double mpp = 0;
};

/// Labelled windows, held in memory. A draw picks a slide that has the class, where slides are known, and then a
/// window.
class PatchSet : public Examples {
public:
    /// Reads the centre of each image. A ROI that is larger than a window is cut into windows side by side,
    /// of which those count that lie mostly in its class. Throws Error, naming `folder` or an image.
    PatchSet(const QString& folder, const PatchList& files, const QStringList& classes, WindowScale scale, int threads,
             const JobControl& job);

    Pixels draw(int label, Random& random) const override;
    std::size_t validationCount() const override { return m_windows.size(); }
    Example validationExample(std::size_t index) const override;

private:
    std::vector<int> m_labels;
    std::vector<cv::Mat3b> m_windows;
    std::vector<std::vector<std::vector<std::size_t>>> m_byClassAndSlide;
};

} // namespace histolens
