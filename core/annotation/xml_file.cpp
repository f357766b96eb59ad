#include "core/annotation/xml_file.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace histolens {

XmlFile::XmlFile(QString path, QByteArray content) : m_path(std::move(path)), m_content(std::move(content))
{
    const pugi::xml_parse_result result = m_document.load_buffer(m_content.data(), m_content.size());
    // Offsets count in the parser's own UTF-8.
    m_content =
        result.encoding == pugi::encoding_latin1 ? QString::fromLatin1(m_content).toUtf8() : asUtf8(m_path, m_content);
    if (!result) {
        throw Error(placeInFile(m_path, m_content, result.offset),
                    QString("this is not valid XML (%1)").arg(result.description()));
    }
}

void XmlFile::fail(pugi::xml_node node, const QString& cause) const
{
    throw Error(placeInFile(m_path, m_content, node.offset_debug()), cause);
}

double XmlFile::number(pugi::xml_node node, const char* name, double largest) const
{
    const char* text = node.attribute(name).as_string(node.child_value(name));
    const std::optional<double> value = parseUtf8Number(text);
    if (!value || std::abs(*value) > largest) {
        fail(node,
             QString(name) + (value ? " is too large" : " is not a number") + ": “" + QString(text).left(40) + "”");
    }
    return *value;
}

QString textOf(pugi::xml_node node, const char* attribute)
{
    return QString(node.attribute(attribute).value()).trimmed();
}

std::optional<QRgb> colourOf(pugi::xml_node node, const char* attribute)
{
    const QColor colour = QColor::fromString(node.attribute(attribute).value());
    return colour.isValid() ? std::optional(colour.rgb()) : std::nullopt;
}

} // namespace histolens
