#pragma once

#include "core/review/staging.h"

#include <QJsonObject>

namespace histolens {

constexpr int caseFormatVersion = 1;
constexpr auto researchNotice = "For research use only. This is not a diagnosis.";

/// All that a report says, but for its pictures. It has the slides' names and no path.
QJsonObject describeCase(const Case& studied);

/// A CSV table of the "nodes", "slides" or "lesions" of a described case.
QByteArray caseTable(const QJsonObject& facts, const QString& list);

/// Camelyon17's table: a row for each case that has a stage, and one for each of its slides.
QByteArray stageTable(const QList<QJsonObject>& cases);

} // namespace histolens
