#pragma once

#include "core/slide/slide.h"
#include <QCache>
#include <mutex>

namespace histolens {

/// Keeps the slides open that were used last, because a data set can have more than a process may open.
class OpenSlides {
public:
    /// Any thread may call it. Throws Error.
    std::shared_ptr<const Slide> operator[](const QString& path) const
    {
        std::unique_lock lock(m_mutex);
        if (const auto* known = m_slides.object(path)) {
            return *known;
        }
        lock.unlock();
        auto slide = std::make_shared<const Slide>(path);
        lock.lock();
        m_slides.insert(path, new std::shared_ptr(slide));
        return slide;
    }

private:
    mutable std::mutex m_mutex;
    mutable QCache<QString, std::shared_ptr<const Slide>> m_slides{200};
};

} // namespace histolens
