#pragma once

#include "core/model/library.h"
#include "core/model/model_question.h"

class QWidget;

namespace histolens {

// Each returns nothing, or false, if the user gives up.

std::optional<ModelAddition> askWhatToAdd(QWidget& parent);
bool answerQuestions(QWidget& parent, ModelQuestion::Topics topics, ModelAddition& addition);
/// The scale, the names of the classes, and which is tumour.
std::optional<ModelAddition> askModelSettings(QWidget& parent, const ModelSummary& model);
/// The stride and the orientations.
std::optional<ModelSettings> askScanDetail(QWidget& parent, const Model& model);

} // namespace histolens
