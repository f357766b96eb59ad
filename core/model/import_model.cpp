#include "core/model/import_model.h"

#include "core/base/files.h"
#include "core/base/json_file.h"
#include "core/model/model_checks.h"
#include "core/model/model_config.h"
#include "core/model/model_file.h"
#include "core/model/model_question.h"
#include "core/model/tensor_names.h"
#include "core/model/tensor_values.h"
#include "core/model/torch_file.h"
#include <QCryptographicHash>
#include <QDir>
#include <QJsonArray>
#include <thread>

namespace histolens {

namespace {

QString weightsIn(const QDir& folder, const ModelConfig& config)
{
    if (config.isWsInfer && !config.namesKnownArchitecture() && folder.exists(programFileName)) {
        return folder.filePath(programFileName);
    }
    for (const QString& name : weightFileNames()) {
        if (folder.exists(name)) {
            return folder.filePath(name);
        }
    }
    const QStringList others = folder.entryList({"*.safetensors", "*.pt", "*.pth", "*.bin", "*.ckpt"}, QDir::Files);
    if (others.size() != 1) {
        throw Error(folder.path(), others.isEmpty()
                                       ? "this folder holds no model's weights"
                                       : "this folder holds several models; name one of " + others.join(", "));
    }
    return folder.filePath(others.front());
}

/// The file itself, or the shards that it lists.
QStringList partsOf(const QString& path)
{
    QStringList parts{path};
    if (path.endsWith(".index.json")) {
        parts = shardNames(path);
        std::ranges::transform(parts, parts.begin(),
                               [&](const QString& name) { return QFileInfo(path).dir().filePath(name); });
    }
    qint64 bytes = 0;
    for (const QString& part : parts) {
        requireFile(part);
        bytes += QFileInfo(part).size();
    }
    if (bytes > maxModelBytes) {
        throw Error(path, QString("the model is larger than the limit of %1 GB").arg(maxModelBytes >> 30));
    }
    return parts;
}

Safetensors readParts(const QStringList& parts)
{
    Safetensors whole;
    for (const QString& path : parts) {
        Safetensors part = isSafetensors(path) ? readSafetensors(path) : Safetensors{.tensors = readTorchFile(path)};
        whole.metadata = part.metadata;
        whole.script = part.script;
        whole.tensors.merge(part.tensors);
        if (!part.tensors.empty()) {
            throw Error(path,
                        "tensor " + QString::fromStdString(part.tensors.begin()->first) + " is also in another shard");
        }
    }
    return whole;
}

/// Hashes files while they are being read, and gives up if that fails.
class Checksum {
public:
    explicit Checksum(const QStringList& paths)
        : m_thread([this, paths](const std::stop_token& stop) {
              for (const QString& path : paths) {
                  QFile file(path);
                  for (bool isOpen = file.open(QIODevice::ReadOnly); isOpen && !stop.stop_requested();) {
                      const QByteArray bytes = file.read(1 << 20);
                      m_hash.addData(bytes);
                      isOpen = !bytes.isEmpty();
                  }
              }
          })
    {
    }

    QString result()
    {
        m_thread.join();
        return m_hash.result().toHex();
    }

private:
    QCryptographicHash m_hash{QCryptographicHash::Sha256};
    std::jthread m_thread;
};

ModelSettings overlaid(ModelSettings given, const ModelSettings& stated)
{
    given.mpp = given.mpp ? given.mpp : stated.mpp;
    given.windowPx = given.windowPx ? given.windowPx : stated.windowPx;
    given.heads = given.heads ? given.heads : stated.heads;
    given.mean = given.mean.empty() ? stated.mean : given.mean;
    given.deviation = given.deviation.empty() ? stated.deviation : given.deviation;
    return given;
}

/// Where there is no configuration, the tensors that only training uses tell whose code made them.
nn::PositionResizing resizingByTensors(const nn::Weights& weights)
{
    if (!weights.contains("mask_token") || weights.contains("register_tokens")) {
        return nn::PositionResizing::Antialiased;
    }
    return weights.contains("decoder_embed.weight") ? nn::PositionResizing::Plain : nn::PositionResizing::Dinov2;
}

/// Also fills in the settings that follow from the tensors or the name.
Model networkFrom(nn::Weights tensors, const ModelConfig& config, const QString& path, ModelSettings& settings)
{
    nn::VitSettings vit = config.vit;
    vit.resizing = config.architecture.isEmpty() ? resizingByTensors(tensors) : vit.resizing;
    Model model{.weights = std::make_shared<const nn::Weights>(withStandardNames(std::move(tensors)))};
    const nn::Weights& weights = *model.weights;
    if (weights.contains("conv1.weight") || weights.contains("layer1.0.conv1.weight")) {
        model.layout = nn::inferResNet(weights);
    } else if (weights.contains("patch_embed.proj.weight") || weights.contains("blocks.0.attn.qkv.weight")) {
        const std::int64_t width = nn::shapeOf(weights, "patch_embed.proj.weight", 4)[0];
        settings.heads = settings.heads ? settings.heads
                                        : headsByName(config.architecture + ' ' + QFileInfo(path).fileName(), width);
        vit.heads = settings.heads.value_or(1);
        const nn::VitLayout layout = nn::inferVit(weights, vit);
        model.layout = layout;
        // DINOv2 stores positions for 518 px, and is used at 224.
        settings.windowPx =
            settings.windowPx.value_or(layout.grid == 37 && layout.patchPx == 14 ? 224 : layout.grid * layout.patchPx);
        model.pool = config.pool.value_or(layout.normalisesAfterPooling ? nn::Pool::Mean : nn::Pool::ClassToken);
        if (weights.contains("head.weight") && nn::shapeOf(weights, "head.weight", 2)[1] == 2 * width) {
            model.pool = nn::Pool::Both;
        }
    } else {
        throw std::invalid_argument("it is neither a ResNet nor a ViT" +
                                    (weights.empty() ? "" : "; its first tensor is " + weights.begin()->first));
    }
    const std::string head = nn::headName(model.layout) + ".weight";
    for (std::int64_t index = 0; weights.contains(head) && index < nn::shapeOf(weights, head, 2)[0]; ++index) {
        model.classes.append(QString("class%1").arg(index));
    }
    checkTensors(model);
    return model;
}

void requireAnswers(const Model& model, const ModelSettings& settings, const QString& path)
{
    ModelQuestion::Topics topics;
    QStringList wants;
    const auto want = [&](bool isMissing, ModelQuestion::Topic topic, const char* text) {
        if (isMissing) {
            topics |= topic;
            wants.append(text);
        }
    };
    want(settings.mean.empty() || settings.deviation.empty(), ModelQuestion::Normalisation,
         "the normalisation that it was trained with (--mean and --std)");
    want(!settings.windowPx, ModelQuestion::Window, "the side of its input in pixels (--window)");
    want(model.vit() != nullptr && !settings.heads, ModelQuestion::Heads, "its number of attention heads (--heads)");
    if (!wants.isEmpty()) {
        throw ModelQuestion(
            path, "its files do not give " + wants.join(" or ") + "; say so with `histolens models add`", topics);
    }
}

Model foreignModel(const QString& path, const QStringList& parts, const ModelConfig& config, ModelSettings& settings)
{
    const QString program = QFileInfo(path).dir().filePath(programFileName);
    const bool hasProgram = config.isWsInfer && QFile::exists(program);
    const bool isKnown = config.architecture.isEmpty() || config.namesKnownArchitecture();
    if (!isKnown && !hasProgram) {
        throw Error(path, "its architecture " + config.architecture + " is neither a plain ResNet nor a plain ViT");
    }
    Model model{.layout = nn::ScriptLayout(),
                .classes = config.settings.classes,
                .weights = std::make_shared<const nn::Weights>()};
    try {
        model = isKnown ? networkFrom(readParts(parts).tensors, config, path, settings) : model;
    } catch (const std::invalid_argument&) {
        // A program that was frozen, for one, keeps no tensors by name.
        if (path != program || !hasProgram) {
            throw;
        }
    }
    model.script = model.isProgram() ? readFile(program, maxModelBytes) : QByteArray();
    requireAnswers(model, settings, path);
    // Other tools leave a list of the wrong length behind when they replace a head.
    if (config.isWsInfer || config.settings.classes.size() == model.classes.size()) {
        applySettings(model, {.windowPx = settings.windowPx, .classes = config.settings.classes});
    }
    model.operatingPoint = OperatingPoint::unsmoothed();
    model.labelledPx = settings.windowPx.value_or(0);
    return model;
}

} // namespace

QStringList weightFileNames()
{
    return {"model.safetensors", "model.safetensors.index.json", "pytorch_model.bin", "pytorch_model.bin.index.json",
            programFileName};
}

QStringList shardNames(const QString& indexPath)
{
    QStringList names;
    for (const auto shard : readJsonFile(indexPath, std::numeric_limits<int>::max())["weight_map"].toObject()) {
        names.append(shard.toString());
    }
    names.removeDuplicates();
    names.sort();
    static const QRegularExpression plain(R"(^\w[\w. -]*\z)");
    if (names.isEmpty() || names.filter(plain) != names) {
        throw Error(indexPath, "its weight_map must name files that lie beside it");
    }
    return names;
}

Model importModel(const QString& path, const ModelSettings& settings)
{
    const QFileInfo given(path);
    // A configuration is about the file with the usual name, and not about every other that lies beside it.
    const bool namesFolder = given.isDir() || given.fileName() == "config.json";
    const QDir folder = given.isDir() ? QDir(path) : given.dir();
    const bool hasConfig = namesFolder || weightFileNames().contains(given.fileName());
    const ModelConfig config = hasConfig ? readModelConfig(folder.path()) : ModelConfig();
    const QString file = namesFolder ? weightsIn(folder, config) : path;
    const QStringList parts = partsOf(file);
    const bool isOwn = isSafetensors(file) && isModelFile(readSafetensorsMetadata(file));
    Checksum checksum(isOwn ? parts : parts + config.files);
    try {
        ModelSettings all = isOwn ? settings : overlaid(settings, config.settings);
        Model model = isOwn ? parseModel(readSafetensors(file)) : foreignModel(file, parts, config, all);
        if (isOwn) {
            checkTensors(model);
        } else {
            model.name = hasConfig ? QDir(folder.absolutePath()).dirName() : given.completeBaseName();
        }
        applySettings(model, all);
        model.path = file;
        model.sha256 = checksum.result();
        return model;
    } catch (const std::invalid_argument& mismatch) {
        throw Error(file, messageOf(mismatch));
    }
}

} // namespace histolens
