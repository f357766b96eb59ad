#pragma once

#include "core/job/job_control.h"
#include "core/train/examples.h"
#include <QStringList>
#include <mutex>

namespace histolens {

/// Unlabelled windows from image files. Each is read when it is first drawn, and kept while there is room.
class ImageExamples : public Examples {
public:
    ImageExamples(QStringList paths, std::function<Pixels(const Pixels&)> toWindow);

    Pixels draw(int label, Random& random) const override;

private:
    QStringList m_paths;
    std::function<Pixels(const Pixels&)> m_toWindow;
    mutable std::mutex m_mutex;
    mutable std::vector<Pixels> m_kept;
    mutable std::size_t m_keptBytes = 0;
};

/// Draws from each of several supplies as often as its weight says.
class MixedExamples : public Examples {
public:
    void add(std::unique_ptr<Examples> examples, std::size_t weight);
    Pixels draw(int label, Random& random) const override;

private:
    std::map<std::size_t, std::unique_ptr<Examples>> m_parts; ///< by the sum of the weights up to each
};

struct SlidesAndImages {
    QStringList slides;
    QStringList images;
};

/// The slides and the images among these files and folders. Throws Error.
SlidesAndImages sortInputs(const QStringList& inputs, const JobControl& job);

} // namespace histolens
