#pragma once

#include "core/annotation/annotations.h"
#include "core/job/job_control.h"

namespace histolens {

/// A shape as a file has it, before it is made valid.
struct Draft {
    Shape shape;
    Form form = Form::Polygon;
    std::vector<Part> parts;
    bool isExclusion = false;   ///< it is cut out of other shapes, in a format that has no holes
    bool belongsToLast = false; ///< it is cut only out of the last shape before it, if it lies in that
    int layer = 0;              ///< an exclusion acts within its own
};

/// Tidies the drafts, turns exclusions into holes, and adds the result to `annotations`. Throws Error past the limit.
void finishDrafts(std::vector<Draft> drafts, Annotations& annotations, const JobControl& job);

/// The class of an exclusion that cuts nothing, and ASAP's group for holes.
constexpr auto exclusionClass = "Exclusion";

} // namespace histolens
