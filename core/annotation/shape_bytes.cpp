#include "core/annotation/shape_bytes.h"

#include "core/base/error.h"

#include <QDataStream>
#include <QIODevice>

#include <bit>

namespace histolens {

namespace {

static_assert(std::endian::native == std::endian::little, "vertices are stored as they lie in memory");

void prepare(QDataStream& stream)
{
    stream.setVersion(QDataStream::Qt_6_8);
    stream.setByteOrder(QDataStream::LittleEndian);
}

/// A count of things that each take at least `leastBytes`, which a damaged file cannot blow up.
std::size_t readCount(QDataStream& stream, qint64 leastBytes)
{
    quint32 count = 0;
    stream >> count;
    if (count * leastBytes > stream.device()->bytesAvailable()) {
        stream.setStatus(QDataStream::ReadCorruptData);
    }
    return stream.status() == QDataStream::Ok ? count : 0;
}

Geometry readGeometry(QDataStream& stream)
{
    Form form{};
    stream >> form;
    std::vector<Part> parts(readCount(stream, 4));
    bool isWhole = form <= Form::Points;
    for (Part& part : parts) {
        part.resize(readCount(stream, 4));
        for (Level0Ring& ring : part) {
            ring.resize(readCount(stream, sizeof(Level0Point)));
            stream.readRawData(reinterpret_cast<char*>(ring.data()), static_cast<qint64>(std::span(ring).size_bytes()));
            isWhole = isWhole && !ring.empty();
        }
        isWhole = isWhole && !part.empty();
    }
    if (!isWhole || stream.status() != QDataStream::Ok) {
        throw Error("a stored shape is damaged");
    }
    return {form, std::move(parts)};
}

} // namespace

void appendShape(QByteArray& bytes, const Shape& shape)
{
    QDataStream stream(&bytes, QIODevice::Append);
    prepare(stream);
    stream << shape.id << shape.className.toUtf8() << shape.name.toUtf8() << shape.note.toUtf8()
           << shape.colour.value_or(0) << shape.isLocked << shape.isModelMade << shape.dispute << shape.extras
           << shape.author.toUtf8() << shape.changedMs << shape.lineage.text() << shape.geometry.form()
           << static_cast<quint32>(shape.geometry.parts().size());
    for (const Part& part : shape.geometry.parts()) {
        stream << static_cast<quint32>(part.size());
        for (const Level0Ring& ring : part) {
            stream << static_cast<quint32>(ring.size());
            stream.writeRawData(reinterpret_cast<const char*>(ring.data()),
                                static_cast<qint64>(std::span(ring).size_bytes()));
        }
    }
}

ShapeList shapesIn(const QByteArray& bytes)
{
    QDataStream stream(bytes);
    prepare(stream);
    const auto next = [&] {
        QByteArray field;
        stream >> field;
        return field;
    };
    ShapeList shapes;
    while (!stream.atEnd()) {
        Shape shape;
        stream >> shape.id;
        shape.className = next();
        shape.name = next();
        shape.note = next();
        QRgb colour = 0;
        stream >> colour >> shape.isLocked >> shape.isModelMade >> shape.dispute >> shape.extras;
        shape.colour = colour == 0 ? std::nullopt : std::optional(colour);
        shape.author = next();
        stream >> shape.changedMs;
        shape.lineage = Lineage(next());
        shape.geometry = readGeometry(stream);
        shapes.push_back(shared(std::move(shape)));
    }
    return shapes;
}

} // namespace histolens
