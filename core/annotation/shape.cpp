#include "core/annotation/shape.h"

#include <QRandomGenerator>
#include <ranges>

namespace histolens {

Lineage::Lineage(const QByteArray& text)
{
    constexpr qsizetype mostLetters = 1 << 20;
    for (const QByteArray& entry : text.left(mostLetters).split(' ')) {
        if (const qsizetype colon = entry.indexOf(':'); colon > 0) {
            m_edits.emplace_back(entry.first(colon).toULongLong(nullptr, 16), entry.sliced(colon + 1).toULongLong());
        }
    }
    std::ranges::sort(m_edits);
}

QByteArray Lineage::text() const
{
    QByteArray result;
    for (const auto& [sitting, edit] : m_edits) {
        result += (result.isEmpty() ? "" : " ") + QByteArray::number(sitting, 16) + ':' + QByteArray::number(edit);
    }
    return result;
}

bool Lineage::includes(const Lineage& other) const
{
    return std::ranges::all_of(other.m_edits, [&](const auto& entry) {
        const auto own = std::ranges::lower_bound(m_edits, entry);
        return own != m_edits.end() && own->first == entry.first;
    });
}

Lineage Lineage::joinedWith(const Lineage& other) const
{
    Lineage joined;
    std::ranges::merge(m_edits, other.m_edits, std::back_inserter(joined.m_edits));
    // From the back, so that each sitting keeps its last edit.
    const auto isSameSitting = [](const auto& a, const auto& b) { return a.first == b.first; };
    joined.m_edits.erase(joined.m_edits.begin(),
                         std::ranges::unique(joined.m_edits | std::views::reverse, isSameSitting).begin().base());
    return joined;
}

Lineage Lineage::with(quint64 sitting, quint64 edit) const
{
    Lineage single;
    single.m_edits = {{sitting, edit}};
    return joinedWith(single);
}

bool Shape::hasContentOf(const Shape& other) const
{
    const auto content = [](const Shape& one) {
        return std::tie(one.className, one.name, one.note, one.colour, one.isLocked, one.isModelMade, one.dispute,
                        one.extras, one.geometry);
    };
    return exists() == other.exists() && (!exists() || content(*this) == content(other));
}

QUuid newShapeId()
{
    thread_local QRandomGenerator random = QRandomGenerator::securelySeeded();
    std::array<quint32, 4> bits{};
    random.fillRange(bits.data(), bits.size());
    QUuid id = QUuid::fromBytes(bits.data());
    id.data3 = (id.data3 & 0x0fff) | 0x4000; // the marks of a random UUID
    id.data4[0] = (id.data4[0] & 0x3f) | 0x80;
    return id;
}

QString classLabel(const QString& className)
{
    return className.isEmpty() ? "Unclassified" : className;
}

} // namespace histolens
