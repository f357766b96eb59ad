#include "core/model/safetensors.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/model/tensor_values.h"
#include <QFile>
#include <QJsonArray>
#include <QJsonDocument>
#include <QtEndian>

namespace histolens {

namespace {

constexpr qint64 lengthBytes = 8;
constexpr qint64 maxHeaderBytes = qint64{32} << 20;
constexpr auto scriptName = "torchscript";

struct Entry {
    QString name;
    QString type;
    std::vector<std::int64_t> shape;
    qint64 begin = 0;
    qint64 end = 0;
};

/// Leaves the file at the start of the data.
QJsonObject readHeader(QFile& file)
{
    requireFile(file.fileName());
    const QByteArray length = file.open(QIODevice::ReadOnly) ? file.read(lengthBytes) : QByteArray();
    const qint64 headerBytes = length.size() == lengthBytes ? qFromLittleEndian<qint64>(length.data()) : 0;
    if (headerBytes <= 0 || headerBytes > std::min(file.size() - lengthBytes, maxHeaderBytes)) {
        throw Error(file.fileName(), "this is not a safetensors file, or it is truncated");
    }
    const auto document = QJsonDocument::fromJson(file.read(headerBytes));
    if (!document.isObject()) {
        throw Error(file.fileName(), "the safetensors header is damaged");
    }
    return document.object();
}

/// In the order of the data, which they are checked against before any of it is read.
std::vector<Entry> entriesOf(const QJsonObject& header, qint64 dataBytes)
{
    std::vector<Entry> entries;
    for (auto item = header.constBegin(); item != header.constEnd(); ++item) {
        const QJsonValue fields = *item;
        Entry entry{.name = item.key(),
                    .type = fields["dtype"].toString(),
                    .begin = fields["data_offsets"][0].toInteger(-1),
                    .end = fields["data_offsets"][1].toInteger(-1)};
        for (const auto side : fields["shape"].toArray()) {
            entry.shape.push_back(side.toInteger(-1));
        }
        const int size = entry.name == scriptName ? 1 : bytesPerValue(entry.type, entry.name);
        if (entry.begin < 0 || entry.end < entry.begin ||
            entry.end - entry.begin != valueCount(entry.shape, entry.name) * size) {
            throw Error(QString("the size of tensor %1 does not match its shape").arg(entry.name));
        }
        entries.push_back(std::move(entry));
    }
    std::ranges::sort(entries, {}, [](const Entry& entry) { return std::pair(entry.begin, entry.end); });
    qint64 reached = 0;
    for (const Entry& entry : entries) {
        if (entry.end > dataBytes) {
            throw Error(QString("the file is truncated in tensor %1").arg(entry.name));
        }
        if (std::exchange(reached, entry.end) != entry.begin) {
            throw Error(QString("tensor %1 does not start where the one before it ends").arg(entry.name));
        }
    }
    if (reached != dataBytes) {
        throw Error("the file goes on after its last tensor");
    }
    return entries;
}

} // namespace

bool isSafetensors(const QString& path)
{
    QFile file(path);
    return path.endsWith(".safetensors", Qt::CaseInsensitive) ||
           (file.open(QIODevice::ReadOnly) && file.read(lengthBytes + 2).mid(lengthBytes) == "{\"");
}

Safetensors readSafetensors(const QString& path)
{
    QFile file(path);
    QJsonObject header = readHeader(file);
    Safetensors content{.metadata = header.take("__metadata__").toObject()};
    try {
        for (const Entry& entry : entriesOf(header, file.size() - file.pos())) {
            const QByteArray bytes = file.read(entry.end - entry.begin);
            if (bytes.size() != entry.end - entry.begin) {
                throw Error(file.errorString());
            }
            if (entry.name == scriptName) {
                content.script = bytes;
            } else {
                content.tensors[entry.name.toStdString()] = {.shape = entry.shape,
                                                             .values = toFloats(entry.type, bytes)};
            }
        }
    } catch (const Error& error) {
        throw Error(path, messageOf(error));
    }
    return content;
}

QJsonObject readSafetensorsMetadata(const QString& path)
{
    QFile file(path);
    return readHeader(file).value("__metadata__").toObject();
}

void writeSafetensors(const QString& path, const QJsonObject& metadata, const nn::Weights& tensors,
                      const QByteArray& script)
{
    QJsonObject header{{"__metadata__", metadata}};
    qint64 end = 0;
    const auto list = [&](const QString& name, const char* type, const std::vector<std::int64_t>& sides, qint64 bytes) {
        QJsonArray shape;
        std::ranges::for_each(sides, [&](qint64 side) { shape.append(side); });
        header[name] = QJsonObject{{"dtype", type}, {"shape", shape}, {"data_offsets", QJsonArray{end, end + bytes}}};
        end += bytes;
    };
    for (const auto& [name, array] : tensors) {
        list(QString::fromStdString(name), "F32", array.shape, std::ssize(std::as_bytes(std::span(array.values))));
    }
    if (!script.isEmpty()) {
        list(scriptName, "U8", {script.size()}, script.size());
    }
    QByteArray text = QJsonDocument(header).toJson(QJsonDocument::Compact);
    text.append(-text.size() & 7, ' ');
    writeFile(path, [&](QIODevice& file) {
        QByteArray bytes(lengthBytes, 0);
        qToLittleEndian<qint64>(text.size(), bytes.data());
        file.write(bytes + text);
        for (const auto& [name, array] : tensors) {
            bytes.resize(std::ssize(std::as_bytes(std::span(array.values))));
            qToLittleEndian<float>(array.values.data(), std::ssize(array.values), bytes.data());
            file.write(bytes);
        }
        file.write(script);
    });
}

} // namespace histolens
