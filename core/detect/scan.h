#pragma once

#include "core/detect/scan_area.h"
#include "core/engine/engine.h"
#include "core/job/job_control.h"
#include "core/slide/slide.h"

namespace histolens {

struct ScanHooks {
    /// Asked before each block; the nearest one goes next. Without it, blocks go row by row.
    std::function<Level0Point()> focus;
    /// Receives each finished block, on the thread that made it.
    std::function<void(int block, const cv::Mat1f& logits)> onBlock;
};

/// The engine for a scan. Auto is decided on samples of this slide's tissue.
Engine engineForScan(const Slide& slide, const ScanArea& area, const Model& model, Precision requested,
                     const JobControl& job);

/// Returns `known` with every cell of `area` that it lacks scored, or marked unreadable. Throws Cancelled.
Heatmap scan(const Slide& slide, const ScanArea& area, const Engine& engine, Heatmap known, int threads,
             const JobControl& job, const ScanHooks& hooks = {});

} // namespace histolens
