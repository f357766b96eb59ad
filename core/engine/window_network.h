#pragma once

#include "core/engine/calibration.h"
#include "core/engine/precision.h"
#include "core/image/pixels.h"
#include "core/model/model.h"

namespace histolens {

/// A model's network in one precision, up to its head. Any number of threads may use it at once.
class WindowNetwork {
public:
    WindowNetwork() = default;
    WindowNetwork(const WindowNetwork&) = delete;
    WindowNetwork& operator=(const WindowNetwork&) = delete;
    virtual ~WindowNetwork() = default;

    /// A row of features for each window, or of logits if the network has its head within it.
    virtual cv::Mat1f run(std::span<const Pixels> windows, const Watcher& watcher) = 0;
    /// How many windows it takes best at once.
    virtual int batch() const { return 1; }
};

/// Makes a model's network in any precision. int8 needs what the float32 one was seen to do.
using NetworkMaker = std::function<std::unique_ptr<WindowNetwork>(Precision, const Calibration&)>;

// These throw std::invalid_argument if the weights do not fit.
NetworkMaker invariantMaker(const Model& model);
NetworkMaker resNetMaker(const Model& model);
NetworkMaker vitMaker(const Model& model);

} // namespace histolens
