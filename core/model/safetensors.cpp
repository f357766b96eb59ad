#include "core/model/safetensors.h"

#include "core/base/error.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QtEndian>
#include <QtNumeric>

namespace histolens {
namespace {

constexpr qint64 lengthBytes = 8;
constexpr qint64 valueBytes = sizeof(float);

nn::Array parseTensor(const QString& name, const QJsonObject& entry, QByteArrayView data)
{
    if (const QString type = entry["dtype"].toString(); type != "F32") {
        throw Error(QString("tensor %1 has type \"%2\", and only F32 is read").arg(name, type));
    }
    nn::Array array;
    qint64 bytes = valueBytes;
    for (const auto side : entry["shape"].toArray()) {
        array.shape.push_back(side.toInteger(-1));
        if (array.shape.back() < 0 || qMulOverflow<qint64>(bytes, array.shape.back(), &bytes)) {
            throw Error(QString("tensor %1 has an impossible shape").arg(name));
        }
    }
    const QJsonArray offsets = entry["data_offsets"].toArray();
    const qint64 begin = offsets.at(0).toInteger(-1);
    const qint64 end = offsets.at(1).toInteger(-1);
    if (begin < 0 || end < begin || end - begin != bytes) {
        throw Error(QString("the size of tensor %1 does not match its shape").arg(name));
    }
    if (end > data.size()) {
        throw Error(QString("the file is truncated in tensor %1").arg(name));
    }
    array.values.resize(bytes / valueBytes);
    qFromLittleEndian<float>(data.data() + begin, std::ssize(array.values), array.values.data());
    return array;
}

} // namespace

Safetensors parseSafetensors(const QByteArray& file)
{
    const qint64 headerBytes = file.size() > lengthBytes ? qFromLittleEndian<qint64>(file.data()) : 0;
    if (headerBytes <= 0 || headerBytes > file.size() - lengthBytes) {
        throw Error("this is not a safetensors file, or it is truncated");
    }
    const auto document = QJsonDocument::fromJson(file.sliced(lengthBytes, headerBytes));
    if (!document.isObject()) {
        throw Error("the safetensors header is damaged");
    }
    QJsonObject header = document.object();
    const auto data = QByteArrayView(file).sliced(lengthBytes + headerBytes);
    Safetensors content{.metadata = header.take("__metadata__").toObject()};
    qint64 claimed = 0;
    for (auto entry = header.constBegin(); entry != header.constEnd(); ++entry) {
        nn::Array array = parseTensor(entry.key(), entry->toObject(), data);
        claimed += std::ssize(array.values) * valueBytes;
        if (claimed > data.size()) {
            throw Error(QString("tensor %1 overlaps another").arg(entry.key()));
        }
        content.tensors.emplace(entry.key().toStdString(), std::move(array));
    }
    return content;
}

QByteArray serialiseSafetensors(const Safetensors& content)
{
    QJsonObject header{{"__metadata__", content.metadata}};
    QByteArray data;
    for (const auto& [name, array] : content.tensors) {
        const qint64 begin = data.size();
        data.resize(begin + std::ssize(array.values) * valueBytes);
        qToLittleEndian<float>(array.values.data(), std::ssize(array.values), data.data() + begin);
        QJsonArray shape;
        for (const qint64 side : array.shape) {
            shape.append(side);
        }
        header[QString::fromStdString(name)] =
            QJsonObject{{"dtype", "F32"}, {"shape", shape}, {"data_offsets", QJsonArray{begin, data.size()}}};
    }
    QByteArray text = QJsonDocument(header).toJson(QJsonDocument::Compact);
    text.append(-text.size() & 7, ' ');
    QByteArray length(lengthBytes, 0);
    qToLittleEndian<qint64>(text.size(), length.data());
    return length + text + data;
}

} // namespace histolens
