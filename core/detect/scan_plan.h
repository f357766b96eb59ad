#pragma once

#include "core/detect/scan_area.h"
#include "core/job/job_control.h"
#include "core/model/model.h"
#include "core/slide/slide.h"

namespace histolens {

/// Lays the model's grid over a slide and finds its tissue. Throws Error, naming the file, for a slide on which
/// the model's scores would mean nothing: one with no scale, a far too coarse one, or a fluorescence slide.
ScanArea planWindows(const Slide& slide, std::optional<Mpp> mpp, const Model& model, int threads,
                     const JobControl& job);
/// The same for a model that must have classes to map.
ScanArea planScan(const Slide& slide, std::optional<Mpp> mpp, const Model& model, int threads, const JobControl& job);

/// Throws Error for a model without classes.
void requireClassifier(const Model& model);

/// A picture of the whole grid. It is read in pieces, so that memory stays small even without a coarse level.
Pixels readOverview(const Slide& slide, const HeatmapGrid& grid, cv::Size size, int threads, const JobControl& job);

} // namespace histolens
