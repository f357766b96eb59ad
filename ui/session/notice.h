#pragma once

#include <QString>
#include <functional>

namespace histolens {

/// A message above the slide, which never blocks the window.
struct Notice {
    QString text;
    QString button; ///< empty if there is nothing to offer
    std::function<void()> action;
    const QObject* subject = nullptr; ///< the notice goes when this does
};

} // namespace histolens
