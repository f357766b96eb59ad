#pragma once

#include "core/annotation/shape.h"

#include <pugixml.hpp>

namespace histolens {

/// A parsed XML file whose faults are reported with their line. All failures throw Error.
class XmlFile {
public:
    XmlFile(QString path, QByteArray content);

    pugi::xml_node root() const { return m_document.document_element(); }
    [[noreturn]] void fail(pugi::xml_node node, const QString& cause) const;
    /// The attribute or the child element of this name, with a decimal point or comma.
    double number(pugi::xml_node node, const char* name, double largest) const;

private:
    QString m_path;
    QByteArray m_content;
    pugi::xml_document m_document;
};

/// An attribute, trimmed.
QString textOf(pugi::xml_node node, const char* attribute);
/// An attribute such as "#ff0000".
std::optional<QRgb> colourOf(pugi::xml_node node, const char* attribute);

} // namespace histolens
