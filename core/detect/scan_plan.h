#pragma once

#include "core/detect/scan_area.h"
#include "core/job/job_control.h"
#include "core/model/model.h"
#include "core/slide/slide.h"

namespace histolens {

/// Lays the model's grid over a slide and finds its tissue. Throws Error, naming the file, for a slide on which
/// the model's scores would mean nothing: one with no scale, a far too coarse one, or a fluorescence slide.
ScanArea planScan(const Slide& slide, std::optional<Mpp> mpp, const Model& model, int threads, const JobControl& job);

} // namespace histolens
