#include "core/workspace/stored_scan.h"

#include "core/base/error.h"
#include "core/base/files.h"

#include <QCryptographicHash>
#include <QDataStream>
#include <QDir>
#include <QtEndian>

// A block's file is the name of its precision on a line, then its float32 logits in zlib's wrapping. The
// checksum in that exposes a write that was cut short, so a scan need not wait for the disk after each block.
namespace histolens {
namespace {

constexpr int formatVersion = 1;
constexpr qsizetype blockValues = qsizetype{HeatmapGrid::blockSide} * HeatmapGrid::blockSide;
constexpr qsizetype blockBytes = blockValues * sizeof(float);

QString scanName(const HeatmapGrid& grid, const Model& model, Precision requested)
{
    QByteArray settings;
    QDataStream stream(&settings, QIODevice::WriteOnly);
    stream << model.sha256 << nameOf(requested) << grid.origin.x << grid.origin.y << grid.step.width << grid.step.height
           << grid.size.width << grid.size.height;
    return QString("scan%1-").arg(formatVersion) +
           QCryptographicHash::hash(settings, QCryptographicHash::Sha256).toHex().left(16);
}

} // namespace

StoredScan::StoredScan(const QString& slideFolder, const HeatmapGrid& grid, const Model& model, Precision requested)
    : m_folder(slideFolder + '/' + scanName(grid, model, requested)), m_map(grid), m_precision(requested)
{
    load();
}

Heatmap StoredScan::map() const
{
    const std::scoped_lock lock(m_mutex);
    return m_map;
}

Precision StoredScan::precision() const
{
    const std::scoped_lock lock(m_mutex);
    return m_precision;
}

QString StoredScan::blockPath(int block) const
{
    return m_folder + '/' + QString::number(block);
}

void StoredScan::load()
{
    for (const QString& name : QDir(m_folder).entryList(QDir::Files)) {
        const int block = name.toInt();
        QFile file(blockPath(block));
        if (block < 0 || block >= m_map.blockCount() || !file.open(QIODevice::ReadOnly)) {
            continue;
        }
        const Precision precision = precisionNamed(file.readLine(16).trimmed());
        const QByteArray wrapped = file.read(2 * blockBytes);
        const bool isWhole = wrapped.size() > blockBytes && qFromBigEndian<qint32>(wrapped.data()) == blockBytes;
        const QByteArray bytes = isWhole ? qUncompress(wrapped) : QByteArray();
        if (bytes.size() == blockBytes && precision != Precision::Auto) {
            cv::Mat1f logits(HeatmapGrid::blockSide, HeatmapGrid::blockSide);
            qFromLittleEndian<float>(bytes.data(), blockValues, logits.data);
            m_map.setBlock(block, logits);
            m_precision = precision;
        }
    }
}

void StoredScan::store(int block, const cv::Mat1f& logits, Precision precision) const
{
    QByteArray bytes(blockBytes, Qt::Uninitialized);
    qToLittleEndian<float>(logits.data, blockValues, bytes.data());
    makeFolder(m_folder);
    QFile file(blockPath(block));
    const QByteArray content = nameOf(precision).toUtf8() + '\n' + qCompress(bytes, 0);
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered) || file.write(content) != content.size()) {
        throw Error(file.fileName(), file.errorString());
    }
}

void StoredScan::adopt(const Heatmap& map, Precision precision)
{
    const std::scoped_lock lock(m_mutex);
    for (int block = 0; block < map.blockCount(); ++block) {
        const cv::Mat1f& logits = map.block(block);
        const cv::Mat1f& stored = m_map.block(block);
        if (!logits.empty() &&
            (stored.empty() || !std::equal(logits.datastart, logits.dataend, stored.datastart, stored.dataend))) {
            store(block, logits, precision);
        }
    }
    m_map = map;
    m_precision = precision;
}

void StoredScan::complete(const Slide& slide, const ScanArea& area, const Model& model, int threads,
                          const JobControl& job, const std::function<Level0Point()>& focus)
{
    const Engine engine = engineForScan(slide, area, model, precision(), job);
    QString failure;
    const auto keep = [&](int block, const cv::Mat1f& logits) {
        QString problem;
        try {
            store(block, logits, engine.precision());
        } catch (const Error& error) {
            problem = messageOf(error);
        }
        const std::scoped_lock lock(m_mutex);
        m_map.setBlock(block, logits);
        m_precision = engine.precision();
        failure = problem.isEmpty() ? failure : problem;
    };
    scan(slide, area, engine, map(), threads, job, {.focus = focus, .onBlock = keep});
    if (!failure.isEmpty()) {
        throw Error("The scan is shown, but could not be stored for next time. " + failure);
    }
}

} // namespace histolens
