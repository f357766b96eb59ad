#pragma once

#include <QAbstractButton>
#include <QBoxLayout>
#include <QLabel>

class QCheckBox;
class QPushButton;

// Small parts that several panels use.
namespace histolens {

/// Wraps, and never reads its text as markup.
QLabel* plainLabel(const QString& text = {});
QLabel* dimLabel(const QString& text = {});
QLabel* headingLabel(const QString& text, double scale = 1);

/// A null widget stands for a gap that stretches.
QHBoxLayout* row(std::initializer_list<QWidget*> widgets);

// These follow their action's state, and trigger it.
QPushButton* buttonFor(QAction* action, const QString& text);
/// Filled with the accent colour.
QPushButton* mainButtonFor(QAction* action, const QString& text);
QCheckBox* checkBoxFor(QAction* action, const QString& text);

/// Such as "12 s left" or "3 min left".
QString timeLeftText(double seconds);

} // namespace histolens
