#pragma once

#include "core/train/trainer.h"

namespace histolens {

struct Checkpoint {
    int step = 0;
    QJsonObject signature;
    QJsonObject memory;
    std::vector<TrainingPoint> history;
    nn::Weights state;
};

// These throw Error.
Checkpoint readCheckpoint(const QString& path);
void writeCheckpoint(const QString& path, const Checkpoint& checkpoint);

} // namespace histolens
