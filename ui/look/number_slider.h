#pragma once

#include <QDoubleSpinBox>

class QSlider;

namespace histolens {

/// Takes a decimal point or a decimal comma in any locale.
class NumberBox : public QDoubleSpinBox {
public:
    NumberBox() { setKeyboardTracking(false); }

    QValidator::State validate(QString& text, int& position) const override;
};

/// A slider with a box for the exact number.
class NumberSlider : public QWidget {
    Q_OBJECT

public:
    struct Range {
        double low = 0;
        double high = 1;
        double step = 0.01;
        QString suffix;
    };

    NumberSlider(const QString& name, const Range& range);

    double value() const { return m_box->value(); }
    /// Sends no signal.
    void setValue(double value);

Q_SIGNALS:
    void edited(double value);

private:
    double m_step;
    QSlider* m_slider;
    NumberBox* m_box;
};

} // namespace histolens
