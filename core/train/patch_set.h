#pragma once

#include "core/job/job_control.h"
#include "core/train/patch_list.h"
#include <opencv2/core.hpp>
#include <span>

namespace histolens {

/// Labelled windows of 8-bit RGB, held in memory.
class PatchSet {
public:
    /// Reads the centre of each image at `mpp`. A ROI that is larger than a window is cut into windows side by side,
    /// of which those count that lie mostly in its class. Throws Error, naming `folder` or an image.
    PatchSet(const QString& folder, const PatchList& files, const QStringList& classes, double mpp, int threads,
             const JobControl& job);

    std::size_t size() const { return m_labels.size(); }
    const std::vector<std::int64_t>& labels() const { return m_labels; }
    std::span<const std::uint8_t> pixels(std::size_t index) const
    {
        return {m_windows[index].datastart, m_windows[index].dataend};
    }

private:
    std::vector<std::int64_t> m_labels;
    std::vector<cv::Mat3b> m_windows;
};

} // namespace histolens
