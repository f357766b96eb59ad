#pragma once

#include "core/base/error.h"

// Its warnings are of conversions that we mean, such as integer coordinates read as real ones.
#define HIGHFIVE_LOG_LEVEL HIGHFIVE_LOG_LEVEL_ERROR

// GCC takes the way that HighFive's base classes reach their object for a read of uninitialised memory.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wuninitialized"
#include <highfive/highfive.hpp>
#pragma GCC diagnostic pop

namespace histolens {

/// Does `work`, and turns HDF5's failures into an Error that names the file.
template <typename Work>
auto withHdf5(const QString& path, const Work& work)
{
    const HighFive::SilenceHDF5 quiet;
    try {
        return work();
    } catch (const HighFive::Exception& failure) {
        throw Error(path, "HDF5 fails: " + messageOf(failure));
    }
}

} // namespace histolens
