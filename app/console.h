#pragma once

#include "core/job/job_control.h"

#include <QJsonValue>

namespace histolens {

/// A line of the result, on standard output.
void printLine(const QString& text);

/// The result on standard output: `document` if `json` is set, else `text`.
void printResult(bool json, const QJsonValue& document, const QString& text);

/// A notice or an error, on standard error.
void printNotice(const QString& text);

/// Shows progress on standard error, if that is a terminal.
JobControl consoleJob();

} // namespace histolens
