#pragma once

#include "core/probe/probe_items.h"
#include <QFuture>
#include <QListWidget>
#include <stop_token>

namespace histolens {

/// In the background. Null if it cannot be read.
QFuture<QImage> readPicture(const Roi& roi, int longestSide, const std::stop_token& stop = {});

/// Thumbnails of ROIs, which are read in the background.
class Gallery : public QListWidget {
    Q_OBJECT

public:
    struct Entry {
        Roi roi;
        QString caption;
    };

    Gallery();
    ~Gallery() override;

    void showEntries(std::vector<Entry> entries);

Q_SIGNALS:
    void chosen(const histolens::Roi& roi);

private:
    std::vector<Entry> m_entries;
    std::stop_source m_stop;
};

} // namespace histolens
