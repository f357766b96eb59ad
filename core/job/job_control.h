#pragma once

#include <QString>
#include <exception>
#include <functional>
#include <stop_token>

namespace histolens {

/// Thrown out of work that was asked to stop.
class Cancelled : public std::exception {
public:
    const char* what() const noexcept override { return "cancelled"; }
};

inline void throwIfCancelled(const std::stop_token& stop)
{
    if (stop.stop_requested()) {
        throw Cancelled();
    }
}

struct Progress {
    QString stage;
    double fraction = 0;
};

/// How long work reports progress and learns that it should stop. The default does neither.
struct JobControl {
    std::stop_token stop;
    std::function<void(const Progress&)> onProgress; ///< may be called from any of the job's threads

    /// Reports progress; throws Cancelled if the job should stop.
    void advance(const QString& stage, double fraction) const
    {
        throwIfCancelled(stop);
        if (onProgress) {
            onProgress({.stage = stage, .fraction = fraction});
        }
    }
};

} // namespace histolens
