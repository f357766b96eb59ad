#pragma once

#include "core/nn/weights.h"
#include <QString>

namespace histolens {

/// The tensors of a file from torch.save, in either of its formats, or from torch.jit.save. No code in it runs.
/// Of a training checkpoint, the model's are taken. Throws Error, naming the file.
nn::Weights readTorchFile(const QString& path);

} // namespace histolens
