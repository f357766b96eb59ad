#pragma once

#include "core/engine/run_memory.h"

namespace histolens {

/// What a float32 run saw in each channel of one layer's output.
struct ChannelRanges {
    std::vector<float> least, most, means;
};

/// Collects the ranges of a network's watched outputs, from any number of threads.
class Calibration {
public:
    Watcher watcher();
    ChannelRanges ranges(std::size_t output) const;

private:
    struct Seen {
        cv::Mat least, most;
        std::vector<cv::Mat1f> means; ///< of each run
    };

    std::mutex m_mutex;
    std::map<std::size_t, Seen> m_seen;
};

} // namespace histolens
