#include "core/train/image_examples.h"

#include "core/base/files.h"
#include "core/image/image_file.h"
#include "core/slide/open_source.h"

namespace histolens {

ImageExamples::ImageExamples(QStringList paths, std::function<Pixels(const Pixels&)> toWindow)
    : m_paths(std::move(paths)), m_toWindow(std::move(toWindow)), m_kept(m_paths.size())
{
}

Pixels ImageExamples::draw(int /*label*/, Random& random) const
{
    constexpr std::size_t maxKeptBytes = std::size_t{2} << 30;
    const std::size_t index = random() % m_kept.size();
    std::unique_lock lock(m_mutex);
    if (!m_kept[index].empty()) {
        return m_kept[index];
    }
    lock.unlock();
    Pixels window = m_toWindow(readImage(m_paths[static_cast<qsizetype>(index)]));
    lock.lock();
    if (m_keptBytes < maxKeptBytes) {
        m_kept[index] = window;
        m_keptBytes += window.total() * window.elemSize();
    }
    return window;
}

void MixedExamples::add(std::unique_ptr<Examples> examples, std::size_t weight)
{
    m_parts.emplace((m_parts.empty() ? 0 : m_parts.rbegin()->first) + weight, std::move(examples));
}

Pixels MixedExamples::draw(int label, Random& random) const
{
    return m_parts.upper_bound(random() % m_parts.rbegin()->first)->second->draw(label, random);
}

SlidesAndImages sortInputs(const QStringList& inputs, const JobControl& job)
{
    SlidesAndImages sorted;
    const QStringList paths = expandFolders(inputs, slideSuffixes());
    for (double done = 0; const QString& path : paths) {
        job.advance("Looking at the files", done++ / static_cast<double>(paths.size()));
        if (!isSlideMask(path)) {
            (isWholeSlide(path) ? sorted.slides : sorted.images).append(path);
        }
    }
    return sorted;
}

} // namespace histolens
