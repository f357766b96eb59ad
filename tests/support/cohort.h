#pragma once

#include "core/annotation/shape.h"
#include <QString>
#include <opencv2/core.hpp>

namespace histolens::test {

/// Writes a slide of 1 µm/px into the scratch folder, with a square of marker for each lesion, and returns its path.
QString writeCase(const QString& name, const std::vector<cv::Rect>& lesions = {}, int seed = 0);
/// Writes these rectangles, with their classes, as an annotation file in the scratch folder.
void writeOutlines(const QString& name, const std::vector<std::pair<QString, cv::Rect>>& outlines);
/// Two slides with tumour, two without and one for testing, laid out as Camelyon16 is. Returns their folder.
QString writeCamelyon();
/// Folders of images whose classes differ in how much marker they have. Returns the folder.
QString writeClassFolders(const QString& name, int perClass);

} // namespace histolens::test
