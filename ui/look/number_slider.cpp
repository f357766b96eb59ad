#include "ui/look/number_slider.h"

#include "ui/look/widgets.h"

#include <QSlider>

namespace histolens {

QValidator::State NumberBox::validate(QString& text, int& position) const
{
    static const QRegularExpression separator("[.,]");
    return QDoubleSpinBox::validate(text.replace(separator, locale().decimalPoint()), position);
}

NumberSlider::NumberSlider(const QString& name, const Range& range)
    : m_step(range.step), m_slider(new QSlider(Qt::Horizontal)), m_box(new NumberBox)
{
    setObjectName(name);
    m_slider->setRange(qRound(range.low / m_step), qRound(range.high / m_step));
    m_slider->setFocusPolicy(Qt::NoFocus); // the box serves the keyboard
    m_box->setDecimals(m_step < 1 ? 2 : 0);
    m_box->setRange(range.low, range.high);
    m_box->setSingleStep(m_step);
    m_box->setSuffix(range.suffix);
    m_box->setAccessibleName(name);
    m_box->setAlignment(Qt::AlignRight);
    setFocusProxy(m_box);
    setLayout(row({m_slider, m_box}));
    layout()->setContentsMargins({});
    const auto edit = [this](double value) {
        setValue(value);
        Q_EMIT edited(this->value());
    };
    connect(m_slider, &QSlider::valueChanged, this, [this, edit](int steps) { edit(steps * m_step); });
    connect(m_box, &QDoubleSpinBox::valueChanged, this, edit);
}

void NumberSlider::setValue(double value)
{
    const QSignalBlocker quietSlider(m_slider);
    const QSignalBlocker quietBox(m_box);
    m_slider->setValue(qRound(value / m_step));
    // Setting the same number again would wipe what the user is typing.
    if (m_box->value() != value) {
        m_box->setValue(value);
    }
}

} // namespace histolens
