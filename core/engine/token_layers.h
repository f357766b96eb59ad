#pragma once

#include "core/engine/onednn_layers.h"

namespace histolens {

// Layers on one row of tokens. Their inputs are float32.

/// A layer norm without weights, with its output stored as `precision` and `encoding` say.
PlanStep normStep(const Features& input, int outputBuffer, double epsilon, Precision precision,
                  const Encoding& encoding);
/// Stores values as `precision` and `encoding` say. In float32 they stay where they are.
PlanStep encodeStep(const Features& input, int outputBuffer, Precision precision, const Encoding& encoding);
/// Multiplies `input` in place.
PlanStep multiplyStep(const Features& input, const Features& factors);

/// The softmax of queries times keys, with a row for each head and query, and a channel for each key.
PlanStep attentionStep(const Features& qkv, int outputBuffer, int heads);
/// The values, mixed by those weights.
PlanStep mixStep(const Features& qkv, const Features& weights, int outputBuffer);

} // namespace histolens
