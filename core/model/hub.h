#pragma once

#include "core/job/job_control.h"
#include <QString>

namespace histolens {

/// Whether this looks like "owner/model" or "owner/model@revision".
bool isHubName(const QString& text);

/// Brings a model's files into the Hugging Face cache, unless they are there, and returns their folder.
/// It needs a QCoreApplication. Throws Error, saying what to do, and Cancelled.
QString downloadModel(const QString& name, const JobControl& job);

} // namespace histolens
