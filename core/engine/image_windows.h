#pragma once

#include "core/engine/engine.h"
#include <QStringList>

namespace histolens {

/// An image as a model's window. With a scale its centre is cut out; without one it is resized whole, except for a
/// model that scans in one pass, whose scale it is then taken to have.
Pixels windowOf(const Pixels& image, const Model& model, std::optional<double> mpp);

/// Class probabilities of windows, averaged over one orientation or all eight.
cv::Mat1d scoreWindows(const Engine& engine, std::span<const Pixels> windows, int orientations,
                       const std::stop_token& stop);

/// Image files on their way through a model.
class ImageRun {
public:
    /// The images that could be read, by their positions in the list.
    using OnBatch = std::function<void(std::size_t batch, const std::vector<qsizetype>&, const std::vector<Pixels>&)>;

    /// Throws Error and Cancelled.
    ImageRun(QStringList paths, const Model& model, std::optional<double> mpp, Precision precision, int threads,
             const JobControl& job);

    const Engine& engine() const { return m_engine; }
    /// Calls `work` from several threads, and returns a message for each image that could not be read.
    /// Throws Error if that is all of them.
    QStringList forEachBatch(const QString& stage, const OnBatch& work) const;

private:
    QStringList m_paths;
    std::optional<double> m_mpp;
    int m_threads;
    JobControl m_job;
    Engine m_engine;
};

} // namespace histolens
