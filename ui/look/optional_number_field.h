#pragma once

#include "core/base/text.h"
#include <QLineEdit>
#include <QRegularExpressionValidator>

namespace histolens {

/// A line for a positive number that may be left out, typed with a decimal point or comma.
class OptionalNumberField : public QLineEdit {
public:
    explicit OptionalNumberField(const QString& placeholder, double value = 0)
    {
        setPlaceholderText(placeholder);
        setValidator(new QRegularExpressionValidator(QRegularExpression(R"(\d{0,5}([.,]\d{0,9})?)"), this));
        setText(value > 0 ? numberText(value) : QString());
    }

    std::optional<double> value() const { return parseNumber(text()); }
};

} // namespace histolens
