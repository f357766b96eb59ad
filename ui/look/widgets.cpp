#include "ui/look/widgets.h"

#include <QtWidgets>

namespace histolens {
namespace {

template <typename Button>
Button* following(QAction* action, Button* button)
{
    const auto follow = [=] {
        button->setEnabled(action->isEnabled());
        button->setChecked(action->isChecked());
        button->setToolTip(action->toolTip());
    };
    QObject::connect(action, &QAction::changed, button, follow);
    QObject::connect(button, &QAbstractButton::clicked, action, &QAction::trigger);
    button->setFocusPolicy(Qt::TabFocus); // after a click, Space must still pan the slide
    follow();
    return button;
}

} // namespace

QLabel* plainLabel(const QString& text)
{
    auto* label = new QLabel;
    label->setTextFormat(Qt::PlainText);
    label->setWordWrap(true);
    label->setText(text);
    return label;
}

QLabel* dimLabel(const QString& text)
{
    QLabel* label = plainLabel(text);
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel* headingLabel(const QString& text, double scale)
{
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setBold(true);
    font.setPointSizeF(font.pointSizeF() * scale);
    label->setFont(font);
    return label;
}

QHBoxLayout* row(std::initializer_list<QWidget*> widgets)
{
    auto* layout = new QHBoxLayout;
    for (QWidget* widget : widgets) {
        widget != nullptr ? layout->addWidget(widget) : layout->addStretch();
    }
    return layout;
}

QPushButton* buttonFor(QAction* action, const QString& text)
{
    auto* button = new QPushButton(action->icon(), text);
    button->setCheckable(action->isCheckable());
    return following(action, button);
}

QPushButton* mainButtonFor(QAction* action, const QString& text)
{
    QPushButton* button = following(action, new QPushButton(text));
    button->setStyleSheet("QPushButton { background: #0b6bb5; color: white; font-weight: bold; padding: 6px 14px;"
                          " border: 2px solid transparent; border-radius: 4px }"
                          "QPushButton:hover { background: #1a7cc8 } QPushButton:pressed { background: #095896 }"
                          "QPushButton:focus { border-color: #8cc4ee } QPushButton:disabled { background: #8b929c }");
    return button;
}

QCheckBox* checkBoxFor(QAction* action, const QString& text)
{
    return following(action, new QCheckBox(text));
}

QString timeLeftText(double seconds)
{
    return seconds < 90 ? QString("%1 s left").arg(qCeil(seconds)) : QString("%1 min left").arg(qRound(seconds / 60));
}

} // namespace histolens
