#pragma once

#include "core/base/error.h"
#include <QFlags>

namespace histolens {

/// A model that can be used once the user has said more about it.
class ModelQuestion : public Error {
public:
    enum Topic : std::uint8_t { Normalisation = 1, Window = 2, Heads = 4, Trust = 8 };
    using Topics = QFlags<Topic>;

    ModelQuestion(const QString& path, const QString& cause, Topics missing) : Error(path, cause), topics(missing) {}

    Topics topics;
};

} // namespace histolens
