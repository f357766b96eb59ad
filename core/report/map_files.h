#pragma once

#include "core/detect/heatmap.h"
#include "core/model/model.h"
#include <QJsonObject>

namespace histolens {

// The contents of the files that hold a scan's maps.

QJsonObject describeGrid(const HeatmapGrid& grid);
QByteArray heatmapTiff(const Heatmap& map, int threads);
/// The index of each cell's likeliest class.
QByteArray classMapTiff(const ClassMaps& maps, const Model& model, int threads);
/// WSInfer's table, with a row for each window.
void writeWindowTable(QIODevice& file, const ClassMaps& maps, const Model& model);

} // namespace histolens
