#pragma once

#include "core/image/pixels.h"
#include "core/job/job_control.h"

namespace histolens {

constexpr double syntheticNodeMpp = 0.486;

/// Something like an H&E section of a lymph node with three metastases. It is the same every time.
Pixels drawSyntheticNode(const JobControl& job);

} // namespace histolens
