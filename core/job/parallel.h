#pragma once

#include <cstddef>
#include <functional>

namespace histolens {

/// `requested` if it is positive, else the number of cores that this process may use.
int threadCount(int requested);

/// Sets how many threads LibTorch and oneDNN use for calls from this thread, and from this thread alone.
void setMathThreads(int threads);

/// Calls `work` for each index below `count`, in order of index, on up to `threads` new threads,
/// which inherit the caller's priority. Each has one math thread. The first exception stops the rest and is rethrown.
void parallelFor(std::size_t count, int threads, const std::function<void(std::size_t)>& work);

/// Lets the window's thread go before the calling one, for good.
void yieldToWindow();

} // namespace histolens
