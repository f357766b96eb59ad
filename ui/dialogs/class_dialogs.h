#pragma once

#include "ui/session/session.h"

namespace histolens {

/// Asks for a class's name, colour and key; an empty `name` makes a new class. Its shapes follow a new name.
void editClass(QWidget& parent, Session& session, const QString& name);

/// Asks first, and leaves the class's shapes unclassified on every slide.
void removeClass(QWidget& parent, Session& session, const QString& name);

} // namespace histolens
