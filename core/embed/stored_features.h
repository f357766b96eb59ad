#pragma once

#include "core/annotation/shape.h"
#include "core/embed/feature_set.h"
#include "core/model/model.h"
#include "core/workspace/workspace.h"

namespace histolens {

// The features of a workspace's slides, which are cached with their other results. Failures throw Error and Cancelled.

bool isEmbedded(const Workspace& workspace, const SlideRecord& slide, const Model& encoder);
/// Embeds the slide first if need be.
FeatureSet tileFeatures(const Workspace& workspace, const SlideRecord& slide, const Model& encoder,
                        const JobControl& job);
/// Of a workspace's annotations, of exported ROIs, or else of all images in a folder, with their folders as classes.
FeatureSet roiFeatures(const QString& folder, const Model& encoder, const JobControl& job);

/// The rows of one source that lie in each shape, by their centres. A shape too small for any gets the one under it.
std::vector<std::vector<int>> rowsIn(const FeatureSet& set, int source, const ShapeList& shapes);
/// Gives those rows the class of the smallest shape that they lie in, of those that a person has classified.
void labelByShapes(FeatureSet& set, int source, ShapeList shapes);
/// For each row, the mean score in its box by a stored scan with this model; NaN where there is none.
std::vector<float> tumourScores(const FeatureSet& set, const Workspace& workspace, const Model& model,
                                const JobControl& job);

} // namespace histolens
