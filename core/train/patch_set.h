#pragma once

#include "core/job/job_control.h"

#include <QStringList>
#include <cstdint>
#include <span>
#include <vector>

namespace histolens {

/// The names of the class folders in `folder`, with tumour last. Tumour is the one named `positive`, or if that is
/// empty the one named 1, tumor or tumour in any letter case. Throws Error if that does not single one out.
QStringList findClasses(const QString& folder, const QString& positive);

/// Labelled windows of 8-bit RGB, held in memory.
class PatchSet {
public:
    /// Reads the centre of each image below `folder`/class, shrunk by `downsample`. Throws Error.
    PatchSet(const QString& folder, const QStringList& classes, double downsample, int threads, const JobControl& job);

    std::size_t size() const { return m_labels.size(); }
    const std::vector<std::int64_t>& labels() const { return m_labels; }
    std::span<const std::uint8_t> pixels(std::size_t first, std::size_t count = 1) const;

private:
    std::vector<std::int64_t> m_labels;
    std::vector<std::uint8_t> m_pixels;
};

} // namespace histolens
