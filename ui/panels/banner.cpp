#include "ui/look/icons.h"
#include "ui/look/widgets.h"
#include "ui/panels/panels.h"

#include <QPainter>
#include <QtWidgets>

namespace histolens {
namespace {

/// Painted by hand, because under a style sheet its text would not follow a change of theme.
class Strip : public QFrame {
protected:
    void paintEvent(QPaintEvent* /*event*/) override
    {
        QPainter painter(this);
        painter.fillRect(rect(), QColor(230, 159, 0, 60));
        painter.fillRect(0, 0, 4, height(), QColor(230, 159, 0));
    }
};

QWidget* makeStrip(const Notice& notice)
{
    auto* strip = new Strip;
    strip->setObjectName("notice");
    strip->setAccessibleName(notice.text);

    QLabel* text = plainLabel(notice.text);
    text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    text->setMinimumWidth(1); // a long path must not widen the window
    auto* dismiss = new QToolButton;
    dismiss->setIcon(themedIcon("close"));
    dismiss->setToolTip("Dismiss");
    dismiss->setAutoRaise(true);
    QHBoxLayout* layout = row({dismiss});
    layout->insertWidget(0, text, 1);
    layout->setContentsMargins(12, 5, 6, 5);
    strip->setLayout(layout);
    if (notice.action) {
        auto* button = new QPushButton(notice.button);
        layout->insertWidget(1, button);
        QObject::connect(button, &QPushButton::clicked, strip, notice.action);
        QObject::connect(button, &QPushButton::clicked, strip, &QObject::deleteLater);
    }
    QObject::connect(dismiss, &QToolButton::clicked, strip, &QObject::deleteLater);
    if (notice.subject != nullptr) {
        QObject::connect(notice.subject, &QObject::destroyed, strip, &QWidget::hide);
        QObject::connect(notice.subject, &QObject::destroyed, strip, &QObject::deleteLater);
    }
    return strip;
}

} // namespace

QWidget* makeBanner(Workbench& bench)
{
    auto* banner = new QWidget;
    banner->setObjectName("banner");
    auto* layout = new QVBoxLayout(banner);
    layout->setContentsMargins({});
    layout->setSpacing(1);
    QObject::connect(&bench.session, &Session::notice, banner, [=](const Notice& notice) {
        constexpr int mostNotices = 3;
        const QList<QFrame*> strips = banner->findChildren<QFrame*>("notice");
        for (qsizetype age = strips.size(); QFrame* strip : strips) {
            if (age-- >= mostNotices || strip->accessibleName() == notice.text) {
                delete strip;
            }
        }
        layout->addWidget(makeStrip(notice));
    });
    return banner;
}

} // namespace histolens
