#pragma once

#include "core/probe/probe_items.h"
#include <QListWidget>
#include <stop_token>

namespace histolens {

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
