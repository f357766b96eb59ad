#pragma once

#include <QString>
#include <stdexcept>

namespace histolens {

/// A failure whose message is written for the user.
class Error : public std::runtime_error {
public:
    explicit Error(const QString& message) : std::runtime_error(message.toStdString()) {}
    Error(const QString& path, const QString& cause) : Error(path + ": " + cause) {}
};

/// The user's text for any failure.
inline QString messageOf(const std::exception& failure)
{
    return QString::fromUtf8(failure.what());
}

} // namespace histolens
