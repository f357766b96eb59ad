#pragma once

#include <QImage>
#include <QStringList>
#include <optional>

namespace histolens {

/// How far a slide's latest scan got, for lists of slides.
struct ScanState {
    double scannedShare = 0;
    int candidates = 0;
    double score = 0;
    QString model; ///< its SHA-256
};

/// Cached results, in a folder for each slide. All of it can be made again, so any of it may be dropped.
class ResultStore {
public:
    static constexpr qint64 defaultLimitBytes = qint64{5} << 30;

    explicit ResultStore(QString folder) : m_folder(std::move(folder)) {}

    QString slideFolder(const QString& key) const { return m_folder + '/' + key; }

    std::optional<ScanState> scanState(const QString& key) const;
    void saveScanState(const QString& key, const ScanState& state) const;

    QImage thumbnail(const QString& key) const;
    /// Also marks the slide as just used.
    void saveThumbnail(const QString& key, const QImage& image) const;

    qint64 bytes() const;

    /// Drops the least recently used slides' results until they fit, sparing the slides in `inUse`.
    void trim(qint64 limitBytes, const QStringList& inUse) const;
    void forget(const QString& key) const;

private:
    QString m_folder;
};

} // namespace histolens
