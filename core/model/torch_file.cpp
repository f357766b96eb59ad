#include "core/model/torch_file.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/packed_file.h"
#include "core/model/pickle.h"
#include "core/model/tensor_values.h"
#include <QFileInfo>
#include <QtEndian>

namespace histolens {

namespace {

using Node = Pickle::Node;

const Node& item(const Node& node, std::size_t index)
{
    static const Node none;
    return index < node.items.size() ? *node.items[index] : none;
}

/// A dictionary's entries, or a TorchScript module's attributes.
const std::vector<std::pair<Node*, Node*>>& entriesOf(const Node& node)
{
    return node.text.startsWith("__torch__") && node.state != nullptr ? node.state->entries : node.entries;
}

/// A storage is named by ("storage", its class, key, device, size).
QString typeOf(const Node& storage)
{
    static const QMap<QByteArray, QString> types{{"torch FloatStorage", "F32"},
                                                 {"torch DoubleStorage", "F64"},
                                                 {"torch HalfStorage", "F16"},
                                                 {"torch BFloat16Storage", "BF16"},
                                                 {"torch LongStorage", "I64"}};
    return types.value(item(storage, 1).text, item(storage, 1).text);
}

/// Finds the calls that would rebuild tensors, with dots between the keys that lead to them.
class TensorFinder {
public:
    explicit TensorFinder(const Node& root) { visit(root, {}, 0); }

    QMap<QString, const Node*> tensors;

private:
    void visit(const Node& node, const QString& name, int depth)
    {
        if (depth > 24 || ++m_visits > 200'000) {
            throw Error("its contents are nested too deeply");
        }
        if (node.text.startsWith("torch._utils _rebuild_parameter")) {
            visit(item(node, 0), name, depth + 1);
        } else if (node.text.startsWith("torch._utils _rebuild_tensor")) {
            tensors.insert(name, &node);
        }
        for (const auto& [key, value] : entriesOf(node)) {
            const QString own =
                key->kind == Node::Text ? QString::fromUtf8(key->text.left(300)) : QString::number(key->number);
            visit(*value, name.isEmpty() ? own : name + '.' + own, depth + 1);
        }
    }

    int m_visits = 0;
};

const Node& modelIn(const Node& checkpoint)
{
    for (const char* name : {"state_dict", "model_state_dict", "model", "teacher", "net"}) {
        for (const auto& [key, value] : checkpoint.entries) {
            if (key->text == name && !value->entries.empty()) {
                return *value;
            }
        }
    }
    return checkpoint; // NOLINT(bugprone-return-const-ref-from-parameter): the pickle owns all nodes
}

/// A tensor is rebuilt from (storage, offset, shape, strides).
nn::Array gather(const QString& name, const Node& call, QByteArrayView storage)
{
    const auto numbers = [&](std::size_t index) {
        return item(call, index).items | std::views::transform(&Node::number) |
               std::ranges::to<std::vector<std::int64_t>>();
    };
    nn::Array array{.shape = numbers(2)};
    const std::vector<std::int64_t> strides = numbers(3);
    const QString type = typeOf(item(call, 0));
    const int size = bytesPerValue(type, name);
    const qint64 count = valueCount(array.shape, name);
    const qint64 offset = item(call, 1).number;
    const qint64 available = storage.size() / size;
    bool isSound = strides.size() == array.shape.size() && strides.size() <= 8 && offset >= 0 && offset <= available &&
                   count <= available;
    bool isDense = true;
    qint64 reach = 1;
    for (qint64 axis = std::ssize(strides) - 1; isSound && count > 0 && axis >= 0; --axis) {
        isSound =
            strides[axis] >= 0 && (array.shape[axis] == 1 || strides[axis] <= available / (array.shape[axis] - 1));
        isDense = isDense && (array.shape[axis] == 1 || strides[axis] == reach);
        reach += isSound ? (array.shape[axis] - 1) * strides[axis] : 0;
    }
    if (!isSound || (count > 0 && offset + reach > available)) {
        throw Error(QString("the data of tensor %1 is missing or truncated").arg(name));
    }
    std::vector<float> stored =
        toFloats(type, storage.sliced(offset * size, std::min(count, qint64{1}) * reach * size));
    for (qint64 index = 0; !isDense && index < count; ++index) {
        qint64 at = 0;
        for (qint64 axis = std::ssize(strides) - 1, rest = index; axis >= 0; rest /= array.shape[axis--]) {
            at += rest % array.shape[axis] * strides[axis];
        }
        array.values.push_back(stored[at]);
    }
    if (isDense) {
        array.values = std::move(stored);
    }
    return array;
}

nn::Weights weightsOf(const Pickle& pickle, const QMap<QByteArray, QByteArrayView>& storages, qint64 fileBytes)
{
    const TensorFinder found(modelIn(pickle.root()));
    if (found.tensors.isEmpty()) {
        throw Error("it holds no dictionary of tensors; save the model's state_dict() rather than the model");
    }
    nn::Weights weights;
    qint64 values = 0;
    for (const auto& [name, call] : found.tensors.asKeyValueRange()) {
        nn::Array array = gather(name, *call, storages.value(item(item(*call, 0), 2).text));
        values += std::ssize(array.values);
        if (values > 2 * fileBytes) {
            throw Error(QString("its tensors, up to %1, are far larger than the file").arg(name));
        }
        weights[name.toStdString()] = std::move(array);
    }
    return weights;
}

nn::Weights readZipped(const QMap<QString, QByteArray>& files, qint64 fileBytes)
{
    QMap<QByteArray, QByteArrayView> storages;
    QByteArrayView index;
    for (const auto& [name, content] : files.asKeyValueRange()) {
        if (name.section('/', 1) == "data.pkl") {
            index = content;
        } else if (name.section('/', 1, 1) == "data") {
            storages.insert(name.section('/', 2).toUtf8(), content);
        }
    }
    return weightsOf(Pickle(index), storages, fileBytes);
}

/// Before PyTorch 1.6: three pickles of preamble, the content, the storages' keys, and then each with its size.
nn::Weights readLegacy(QByteArrayView file)
{
    const qint64 fileBytes = file.size();
    for (int preamble = 0; preamble < 3; ++preamble) {
        const Pickle skipped(file);
    }
    const Pickle content(file);
    const Pickle keys(file);
    QMap<QByteArray, QString> types;
    for (const Node* call : TensorFinder(content.root()).tensors) {
        types.insert(item(item(*call, 0), 2).text, typeOf(item(*call, 0)));
    }
    QMap<QByteArray, QByteArrayView> storages;
    for (const Node* key : keys.root().items) {
        const int size = bytesPerValue(types.value(key->text), "in storage " + key->text);
        const qint64 count = file.size() >= 8 ? qFromLittleEndian<qint64>(file.data()) : -1;
        if (count < 0 || count > (file.size() - 8) / size) {
            throw Error("the file is truncated");
        }
        storages.insert(key->text, file.sliced(8, count * size));
        file.slice(8 + count * size);
    }
    return weightsOf(content, storages, fileBytes);
}

} // namespace

nn::Weights readTorchFile(const QString& path)
{
    requireFile(path);
    QFile file(path);
    const QByteArray start = file.open(QIODevice::ReadOnly) ? file.read(2) : QByteArray();
    if (start != "PK" && !start.startsWith('\x80')) {
        throw Error(path, "this is neither a safetensors file nor a PyTorch one");
    }
    // Tensors are stored as they are, so little unpacks to more than the file's size.
    const auto zipped = start == "PK" ? readArchive(path, file.size() * 2 + (16 << 20)) : QMap<QString, QByteArray>();
    const QByteArray whole = start == "PK" ? QByteArray() : readFile(path, maxModelBytes);
    try {
        return start == "PK" ? readZipped(zipped, file.size()) : readLegacy(whole);
    } catch (const Error& error) {
        throw Error(path, messageOf(error));
    }
}

} // namespace histolens
