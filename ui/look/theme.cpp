#include "ui/look/theme.h"

#include <QApplication>
#include <QProxyStyle>
#include <QStyle>
#include <QStyleHints>
#include <QStyleOption>
#include <QToolTip>

namespace histolens {
namespace {

/// Fusion outlines check boxes in a darker shade of the window, which hides them in a dark theme.
class ClearFusion : public QProxyStyle {
public:
    ClearFusion() : QProxyStyle("fusion") {}

    int styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                  QStyleHintReturn* result) const override
    {
        return hint == SH_DialogButtonBox_ButtonsHaveIcons ? 0 : QProxyStyle::styleHint(hint, option, widget, result);
    }

    void drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                       const QWidget* widget) const override
    {
        if (element != PE_IndicatorCheckBox && element != PE_IndicatorRadioButton &&
            element != PE_IndicatorItemViewItemCheck) {
            QProxyStyle::drawPrimitive(element, option, painter, widget);
            return;
        }
        QStyleOptionButton outlined;
        static_cast<QStyleOption&>(outlined) = *option;
        outlined.palette.setColor(QPalette::Window, QColor(0xb4b9c1));
        QProxyStyle::drawPrimitive(element, &outlined, painter, widget);
    }
};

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
    if (dynamic_cast<ClearFusion*>(QApplication::style()) == nullptr) {
        QApplication::setStyle(new ClearFusion);
    }
    const bool systemIsDark = QGuiApplication::styleHints()->colorScheme() == Qt::ColorScheme::Dark;
    const QPalette palette = paletteFor(theme == Theme::Dark || (theme == Theme::System && systemIsDark));
    QApplication::setPalette(palette);
    QToolTip::setPalette(palette);
}

} // namespace histolens
