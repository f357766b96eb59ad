#include "ui/look/theme.h"

#include <QApplication>
#include <QStyle>
#include <QStyleHints>
#include <QToolTip>

namespace histolens {
namespace {

QPalette paletteFor(bool isDark)
{
    const auto pick = [&](QRgb light, QRgb dark) { return QColor(isDark ? dark : light); };
    QPalette palette(pick(0xfafafb, 0x3a3e45), pick(0xf1f2f4, 0x2a2d32));
    const auto set = [&](std::initializer_list<QPalette::ColorRole> roles, QRgb light, QRgb dark) {
        for (const QPalette::ColorRole role : roles) {
            palette.setColor(role, pick(light, dark));
        }
    };
    set({QPalette::WindowText, QPalette::Text, QPalette::ButtonText, QPalette::ToolTipText}, 0x1c2026, 0xe6e8eb);
    set({QPalette::Base, QPalette::ToolTipBase}, 0xffffff, 0x1f2226);
    set({QPalette::AlternateBase}, 0xf5f6f8, 0x26292e);
    set({QPalette::PlaceholderText}, 0x5d6570, 0xa0a7b1);
    set({QPalette::Highlight, QPalette::Accent}, 0x0b6bb5, 0x2b7fc4);
    set({QPalette::HighlightedText}, 0xffffff, 0xffffff);
    set({QPalette::Mid}, 0xc5c9d0, 0x50555e);
    set({QPalette::Dark}, 0xd5d8dd, 0x16181b); // also what surrounds a slide
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText}) {
        palette.setColor(QPalette::Disabled, role, pick(0xa2a8b0, 0x727882));
    }
    palette.setColor(QPalette::Disabled, QPalette::Highlight, palette.color(QPalette::Mid));
    return palette;
}

} // namespace

void applyTheme(Theme theme)
{
    if (QApplication::style()->name() != "fusion") {
        QApplication::setStyle("fusion");
    }
    const bool systemIsDark = QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
    const QPalette palette = paletteFor(theme == Theme::Dark || (theme == Theme::System && systemIsDark));
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

} // namespace histolens
