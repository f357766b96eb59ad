#pragma once

#include "core/image/pixels.h"
#include <functional>

namespace histolens {

/// Up to `count` of `available` windows for an Engine to start on, from the busiest to nearly bare ones.
/// `read` may return nothing.
std::vector<Pixels> pickSamples(std::size_t available, int count, int threads,
                                const std::function<Pixels(std::size_t)>& read);

} // namespace histolens
