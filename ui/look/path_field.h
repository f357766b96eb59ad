#pragma once

#include <QLineEdit>

namespace histolens {

/// A line for a path, with buttons at its end that look for one.
class PathField : public QLineEdit {
public:
    /// With a file filter, it takes a file as well as a folder.
    explicit PathField(const QString& placeholder, const QString& fileFilter = {});

    /// Without the quotes and spaces that come along when a path is pasted.
    QString path() const;
};

} // namespace histolens
