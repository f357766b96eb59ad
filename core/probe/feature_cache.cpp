#include "core/probe/feature_cache.h"

#include <QCryptographicHash>
#include <QDir>
#include <QStandardPaths>
#include <QtEndian>

namespace histolens {

// A record is a line, so one that was cut short spoils no other: the key, the values' checksum, and the values.

namespace {

QByteArray hashOf(const QByteArray& bytes)
{
    return QCryptographicHash::hash(bytes, QCryptographicHash::Sha256).left(16).toHex();
}

QByteArray keyOf(const Roi& roi)
{
    const QFileInfo file(roi.path);
    QByteArray facts;
    QDataStream stream(&facts, QIODevice::WriteOnly);
    stream << file.canonicalFilePath() << file.size() << file.lastModified(QTimeZone::UTC) << roi.mpp.value_or(0);
    for (const auto [x, y] : roi.area.parts() | std::views::join | std::views::join) {
        stream << x << y;
    }
    return hashOf(facts);
}

} // namespace

FeatureCache::FeatureCache(const QString& settings)
{
    const QString folder =
        QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/histolens/features";
    QDir().mkpath(folder);
    m_file.setFileName(folder + "/1-" + hashOf(settings.toUtf8()));
    if (QFile stored(m_file.fileName()); stored.open(QIODevice::ReadOnly)) {
        while (!stored.atEnd()) {
            if (const QByteArrayList fields = stored.readLine().trimmed().split(' ');
                fields.size() == 3 && fields[1].toUInt() == qChecksum(fields[2])) {
                m_known.insert(fields[0], fields[2]);
            }
        }
    }
}

std::vector<float> FeatureCache::find(const Roi& roi) const
{
    const QByteArray bytes = QByteArray::fromBase64(m_known.value(keyOf(roi)));
    std::vector<float> values(bytes.size() / sizeof(float));
    qFromLittleEndian<float>(bytes.data(), std::ssize(values), values.data());
    return values;
}

void FeatureCache::keep(const Roi& roi, const std::vector<float>& values)
{
    QByteArray bytes(std::ssize(values) * qsizetype{sizeof(float)}, 0);
    qToLittleEndian<float>(values.data(), std::ssize(values), bytes.data());
    const QByteArray text = bytes.toBase64();
    const std::scoped_lock lock(m_mutex);
    if (m_file.isOpen() || m_file.open(QIODevice::Append | QIODevice::Unbuffered)) {
        m_file.write('\n' + keyOf(roi) + ' ' + QByteArray::number(qChecksum(text)) + ' ' + text);
    }
}

} // namespace histolens
