#include "core/model/tensor_values.h"

#include "core/base/error.h"
#include <QFloat16>
#include <QMap>
#include <QtEndian>
#include <bit>

namespace histolens {

namespace {

template <typename Stored, typename Convert>
void convertAll(QByteArrayView bytes, std::vector<float>& values, Convert convert)
{
    for (std::size_t index = 0; index < values.size(); ++index) {
        values[index] = static_cast<float>(convert(qFromLittleEndian<Stored>(bytes.data() + index * sizeof(Stored))));
    }
}

} // namespace

int bytesPerValue(const QString& type, const QString& tensor)
{
    static const QMap<QString, int> sizes{{"F64", 8}, {"F32", 4}, {"F16", 2}, {"BF16", 2}, {"I64", 8}};
    if (!sizes.contains(type)) {
        throw Error(
            QString("tensor %1 has the type \"%2\", and only floating-point weights are read").arg(tensor, type));
    }
    return sizes[type];
}

qint64 valueCount(const std::vector<std::int64_t>& shape, const QString& tensor)
{
    qint64 count = 1;
    for (const qint64 side : shape) {
        if (side < 0 || qMulOverflow(count, side, &count) || count > maxModelBytes) {
            throw Error(QString("tensor %1 has an impossible shape").arg(tensor));
        }
    }
    return count;
}

std::vector<float> toFloats(const QString& type, QByteArrayView bytes)
{
    std::vector<float> values(bytes.size() / bytesPerValue(type, {}));
    if (type == "F32") {
        qFromLittleEndian<float>(bytes.data(), std::ssize(values), values.data());
    } else if (type == "F64") {
        convertAll<double>(bytes, values, std::identity());
    } else if (type == "F16") {
        convertAll<quint16>(bytes, values, [](quint16 bits) { return std::bit_cast<qfloat16>(bits); });
    } else if (type == "BF16") {
        convertAll<quint16>(bytes, values, [](quint32 bits) { return std::bit_cast<float>(bits << 16); });
    }
    return values;
}

} // namespace histolens
