#include "core/model/library.h"

#include "core/base/files.h"
#include "core/model/catalogue.h"
#include "core/model/hub.h"
#include "core/model/import_model.h"
#include "core/model/model_question.h"
#include <QDir>
#include <QStandardPaths>

namespace histolens {

namespace {

constexpr auto bundledFolder = ":/models";
constexpr auto defaultModel = ":/models/lymph-node.safetensors";
constexpr auto defaultEncoder = ":/models/small-encoder.safetensors";

std::optional<ModelSummary> findModel(const QString& name)
{
    for (const ModelSummary& model : listModels()) {
        if (name.compare(model.name, Qt::CaseInsensitive) == 0 ||
            name.compare(model.source, Qt::CaseInsensitive) == 0) {
            return model;
        }
    }
    return std::nullopt;
}

} // namespace

QString unusedLibraryPath(const QString& name)
{
    const QString stem = libraryFolder() + '/' + harmlessFileName(name);
    QString path = stem + ".safetensors";
    for (int number = 2; QFile::exists(path); ++number) {
        path = stem + QString("-%1.safetensors").arg(number);
    }
    return path;
}

QString libraryFolder()
{
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/histolens/models";
}

std::vector<ModelSummary> listModels()
{
    std::vector<ModelSummary> models;
    for (const QString& folder : {QString(bundledFolder), libraryFolder()}) {
        for (const QFileInfo& file :
             QDir(folder).entryInfoList({"*.safetensors"}, QDir::Files, QDir::Name | QDir::IgnoreCase)) {
            try {
                models.push_back(summariseModel(file.filePath()));
            } catch (const Error&) {
                models.push_back({.name = file.completeBaseName(), .path = file.filePath()});
            }
        }
    }
    return models;
}

Model loadModel(const QString& source, const ModelSettings& settings)
{
    QString path = source.isEmpty() ? defaultModel : source;
    if (!QFile::exists(path)) {
        const std::optional<ModelSummary> listed = findModel(source);
        if (!listed) {
            throw Error(
                source,
                "there is no such file, folder or model in the library" +
                    QString(isHubName(source) ? "; `histolens models add` downloads a model from the hub" : ""));
        }
        path = listed->path;
    }
    Model model = importModel(path, settings);
    // Whatever is in the library was agreed to when it was added.
    if (model.isProgram() && !settings.trustsProgram && QFileInfo(path).dir() != QDir(libraryFolder())) {
        throw ModelQuestion(source,
                            "this model is a TorchScript program, which can do whatever you can on this computer; if "
                            "you trust its source, add --trust",
                            ModelQuestion::Trust);
    }
    return model;
}

Model loadEncoder(const QString& source, const ModelSettings& settings, nn::Pool pool)
{
    return loadModel(source.isEmpty() ? defaultEncoder : source, settings).encoder(pool);
}

ModelSummary addModel(const ModelAddition& addition, const JobControl& job)
{
    const QString& source = addition.source;
    const bool downloads = !QFile::exists(source) && isHubName(source);
    const QString repository = source.section('@', 0, 0);
    const CatalogueEntry known = downloads ? catalogueEntry(repository) : CatalogueEntry();
    ModelSettings settings = addition.settings;
    settings.mpp = settings.mpp || known.mpp == 0 ? settings.mpp : known.mpp;
    settings.positive = settings.positive.isEmpty() && settings.classes.isEmpty() ? known.positive : settings.positive;
    if (settings.mean.empty() && known.normalisation) {
        settings.mean = known.normalisation->mean;
        settings.deviation = known.normalisation->deviation;
    }

    const QString path = downloads ? downloadModel(source, job) : source;
    job.advance("Reading the model", 0);
    Model model = loadModel(path, settings);
    if (downloads) {
        model.name = repository.section('/', 1);
        model.scope = known.scope;
        model.provenance = {{"source", repository}, {"commit", QDir(path).dirName()}};
    }
    model.name = addition.name.trimmed().isEmpty() ? model.name : addition.name.trimmed();

    const std::optional<ModelSummary> earlier = findModel(model.name);
    if (earlier && earlier->path.startsWith(':')) {
        throw Error(source, "a bundled model is named “" + model.name + "”; give this one another name");
    }
    if (earlier && !addition.replaces && earlier->path != model.path && (!downloads || earlier->source != repository)) {
        throw Error(source, "the library has a model named “" + model.name +
                                "” already; give another name, or remove that one");
    }
    job.advance("Storing the model", 0);
    const QString stored = earlier ? earlier->path : unusedLibraryPath(model.name);
    saveModel(stored, model);
    return summariseModel(stored);
}

void removeModel(const QString& name)
{
    const std::optional<ModelSummary> model = findModel(name);
    if (!model || model->path.startsWith(':')) {
        throw Error(name, model ? "a bundled model cannot be removed" : "the library has no such model");
    }
    if (QFile file(model->path); !file.remove()) {
        throw Error(model->path, file.errorString());
    }
}

} // namespace histolens
