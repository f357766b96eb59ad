#include "ui/look/gallery.h"

#include "core/job/parallel.h"
#include "core/probe/roi_features.h"
#include <QtConcurrentRun>

namespace histolens {

namespace {
constexpr int side = 84;
} // namespace

QFuture<QImage> readPicture(const Roi& roi, int longestSide, const std::stop_token& stop)
{
    static QThreadPool readers;
    return QtConcurrent::run(&readers, [=] {
        yieldToWindow();
        try {
            return stop.stop_requested() ? QImage() : pictureOf(roi, longestSide);
        } catch (const std::exception&) {
            return QImage();
        }
    });
}

Gallery::Gallery()
{
    setViewMode(IconMode);
    setMovement(Static);
    setResizeMode(Adjust);
    setUniformItemSizes(true);
    setIconSize({side, side});
    setGridSize({side + 10, side + fontMetrics().height() + 12});
    setTextElideMode(Qt::ElideMiddle);
    setMinimumHeight(gridSize().height() + 6);
    const auto choose = [this](const QListWidgetItem* item) { Q_EMIT chosen(m_entries[row(item)].roi); };
    connect(this, &QListWidget::itemClicked, this, choose);
    connect(this, &QListWidget::itemActivated, this, choose);
}

Gallery::~Gallery()
{
    m_stop.request_stop();
}

void Gallery::showEntries(std::vector<Entry> entries)
{

    std::exchange(m_stop, {}).request_stop();
    clear();
    m_entries = std::move(entries);
    QPixmap blank(side, side);
    blank.fill(palette().color(QPalette::AlternateBase));
    for (const auto& [roi, caption] : m_entries) {
        auto* item = new QListWidgetItem(blank, caption, this);
        item->setToolTip("<p>" + roi.text().toHtmlEscaped());
        readPicture(roi, 2 * side, m_stop.get_token())
            .then(this, [item, stop = m_stop.get_token()](const QImage& picture) {
                if (!stop.stop_requested() && !picture.isNull()) {
                    item->setIcon(QPixmap::fromImage(picture));
                }
            });
    }
}

} // namespace histolens
