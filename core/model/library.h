#pragma once

#include "core/job/job_control.h"
#include "core/model/model_file.h"

namespace histolens {

// The user's models, which every workspace shares. Failures throw Error.

QString libraryFolder();
/// Where a new model of this name can be saved.
QString unusedLibraryPath(const QString& name);
/// The bundled models, then the user's by name. A file that cannot be read is listed with no architecture.
std::vector<ModelSummary> listModels();

struct ModelAddition {
    QString source; ///< a file, a folder, a name in the library, or a name on the hub such as facebook/dinov2-small
    QString name;   ///< after the source, if empty
    ModelSettings settings;
    bool replaces = false;
};

/// Downloads the model if need be, and keeps a copy in Histolens's format. Also throws ModelQuestion and Cancelled.
ModelSummary addModel(const ModelAddition& addition, const JobControl& job);
void removeModel(const QString& name);

} // namespace histolens
