#include "core/workspace/stored_scan.h"

#include "core/base/error.h"
#include "core/base/files.h"

#include <QCoreApplication>
#include <QCryptographicHash>
#include <QDataStream>
#include <QDir>
#include <QScopeGuard>
#include <QtEndian>

// A block's file is the name of its precision on a line, then its float32 logits, class by class, in zlib's wrapping.
// The checksum in that exposes a write that was cut short, so a scan need not wait for the disk after each block.
namespace histolens {
namespace {

constexpr int formatVersion = 1;
constexpr qsizetype blockValues = qsizetype{HeatmapGrid::blockSide} * HeatmapGrid::blockSide;
constexpr qsizetype blockBytes = blockValues * sizeof(float);

QString scanName(const HeatmapGrid& grid, const Model& model, Precision requested)
{
    QByteArray settings;
    QDataStream stream(&settings, QIODevice::WriteOnly);
    stream << model.identity() << nameOf(requested) << grid.origin.x << grid.origin.y << grid.step.width
           << grid.step.height << grid.size.width << grid.size.height;
    return QString("scan%1-").arg(formatVersion) +
           QCryptographicHash::hash(settings, QCryptographicHash::Sha256).toHex().left(16);
}

} // namespace

StoredScan::StoredScan(const QString& slideFolder, const HeatmapGrid& grid, const Model& model, Precision requested)
    : m_folder(slideFolder + '/' + scanName(grid, model, requested)), m_maps(emptyMaps(grid, model)),
      m_precision(requested)
{
    load();
}

ClassMaps StoredScan::maps() const
{
    const std::scoped_lock lock(m_mutex);
    return m_maps;
}

ClassMaps StoredScan::draft() const
{
    const std::scoped_lock lock(m_mutex);
    return m_draft;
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
    const qsizetype size = blockBytes * std::ssize(m_maps);
    for (const QString& name : QDir(m_folder).entryList(QDir::Files)) {
        const int block = name.toInt();
        QFile file(blockPath(block));
        if (block < 0 || block >= m_maps.front().blockCount() || !file.open(QIODevice::ReadOnly)) {
            continue;
        }
        const Precision precision = precisionNamed(file.readLine(16).trimmed());
        const QByteArray wrapped = file.read(2 * size);
        const bool isWhole = wrapped.size() > size && qFromBigEndian<qint32>(wrapped.data()) == size;
        const QByteArray bytes = isWhole ? qUncompress(wrapped) : QByteArray();
        if (bytes.size() == size && precision != Precision::Auto) {
            for (const auto [index, map] : std::views::enumerate(m_maps)) {
                cv::Mat1f logits(HeatmapGrid::blockSide, HeatmapGrid::blockSide);
                qFromLittleEndian<float>(bytes.data() + index * blockBytes, blockValues, logits.data);
                map.setBlock(block, logits);
            }
            m_precision = precision;
        }
    }
}

void StoredScan::store(int block, const ClassMaps& maps, Precision precision) const
{
    QByteArray bytes(blockBytes * std::ssize(maps), Qt::Uninitialized);
    for (const auto [index, map] : std::views::enumerate(maps)) {
        qToLittleEndian<float>(map.block(block).data, blockValues, bytes.data() + index * blockBytes);
    }
    makeFolder(m_folder);
    // A block of windows is stored again and again as it fills, and a kill must not take what it had.
    QFile file(m_folder + "/." + QString::number(QCoreApplication::applicationPid()));
    const QByteArray content = nameOf(precision).toUtf8() + '\n' + qCompress(bytes, 0);
    if (!file.open(QIODevice::WriteOnly | QIODevice::Unbuffered) || file.write(content) != content.size()) {
        throw Error(blockPath(block), file.errorString());
    }
    file.close();
    replaceFile(file.fileName(), blockPath(block));
}

void StoredScan::adopt(const Heatmap& map, Precision precision)
{
    const std::scoped_lock lock(m_mutex);
    const ClassMaps maps{map};
    for (int block = 0; block < map.blockCount(); ++block) {
        const cv::Mat1f& logits = map.block(block);
        const cv::Mat1f& stored = m_maps.front().block(block);
        if (!logits.empty() &&
            (stored.empty() || !std::equal(logits.datastart, logits.dataend, stored.datastart, stored.dataend))) {
            store(block, maps, precision);
        }
    }
    m_maps = maps;
    m_precision = precision;
}

void StoredScan::complete(const Slide& slide, const ScanArea& area, const Model& model, int threads,
                          const JobControl& job, const std::function<Level0Point()>& focus)
{
    const Engine engine = engineForScan(slide, area, model, precision(), threads, job);
    const auto follow = [this](ClassMaps& own, int block, const ClassMaps& changed) {
        const std::scoped_lock lock(m_mutex);
        if (own.empty()) {
            own = changed;
        }
        for (auto [map, source] : std::views::zip(own, changed)) {
            map.setBlock(block, source.block(block));
        }
    };
    QString failure;
    const auto keep = [&](int block, const ClassMaps& changed) {
        try {
            store(block, changed, engine.precision());
        } catch (const Error& error) {
            failure = messageOf(error);
        }
        follow(m_maps, block, changed);
        const std::scoped_lock lock(m_mutex);
        m_precision = engine.precision();
    };
    const auto dropDraft = qScopeGuard([this] {
        const std::scoped_lock lock(m_mutex);
        m_draft.clear();
    });
    scan(slide, area, engine, maps(), threads, job,
         {.focus = focus, .onBlock = keep, .onDraft = std::bind_front(follow, std::ref(m_draft))});
    if (!failure.isEmpty()) {
        throw Error("The scan is shown, but could not be stored for next time. " + failure);
    }
}

} // namespace histolens
