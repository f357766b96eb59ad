#pragma once

#include "core/model/model.h"

namespace histolens {

/// The files that hold the weights in a model's folder, in the order in which they are looked for.
QStringList weightFileNames();
constexpr auto programFileName = "torchscript_model.pt";
/// The files that an index of shards names. Throws Error.
QStringList shardNames(const QString& indexPath);

/// Reads a model in any format from a file or a folder. `settings` go before what its files say.
/// Throws Error, naming the file, or ModelQuestion.
Model importModel(const QString& path, const ModelSettings& settings);

} // namespace histolens
