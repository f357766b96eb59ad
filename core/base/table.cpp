#include "core/base/table.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include <QRegularExpression>

namespace histolens {

namespace {

constexpr qint64 maxTableBytes = qint64{1} << 30;
constexpr qsizetype mostTitleRows = 20;

bool looksLikeFormula(QStringView text)
{
    const QStringView start = text.trimmed();
    return !start.isEmpty() && QStringView(u"=+-@").contains(start.front());
}

/// Reads up to the end of the quotes that `text` starts with. Returns the length read, or 0 if they do not end.
qsizetype readQuoted(QStringView text, QString& field)
{
    for (qsizetype at = 1; at < text.size(); ++at) {
        if (text[at] == '"') {
            ++at;
            if (!text.sliced(at).startsWith('"')) {
                return at;
            }
        }
        field += text[at];
    }
    return 0;
}

} // namespace

QByteArray csvLine(const QStringList& fields)
{
    QByteArrayList cells;
    for (const QString& field : fields) {
        cells.append(csvField(looksLikeFormula(field) && !parseNumber(field) ? '\'' + field : field));
    }
    return cells.join(',') + '\n';
}

Table::Table(QString path, const QStringList& required, const QList<QStringList>& alternatives)
    : m_path(std::move(path))
{
    const QString content = readContent();
    for (const QChar separator : {u',', u';', u'\t'}) {
        for (qsizetype above = 0; const Row& row : parse(content, separator, mostTitleRows)) {
            ++above;
            m_header = row.fields.join('\n').toLower().split('\n');
            if (std::ranges::all_of(required, [&](const QString& name) { return m_header.contains(name); }) &&
                std::ranges::none_of(alternatives,
                                     [this](const QStringList& names) { return firstColumn(names).isEmpty(); })) {
                m_rows = parse(content, separator, content.size()).mid(above);
                return;
            }
        }
    }
    QStringList names = required;
    std::ranges::transform(alternatives, std::back_inserter(names),
                           [](const QStringList& some) { return some.front(); });
    throw Error(m_path, "it needs a header with the columns " + names.join(", "));
}

Table::Table(QString path, const std::function<bool(const QStringList&)>& isData) : m_path(std::move(path))
{
    const QString content = readContent();
    QList<Row> above;
    // The comma comes last, because beside another separator it can be a decimal one.
    for (const QChar separator : {u';', u'\t', u','}) {
        above = parse(content, separator, mostTitleRows);
        if (const auto first = std::ranges::find_if(above, isData, &Row::fields); first != above.end()) {
            above.erase(first, above.end());
            m_rows = parse(content, separator, content.size()).mid(above.size());
            break;
        }
    }
    for (const Row& row : above) {
        m_header = row.fields.join('\n').toLower().split('\n');
        if (parseNumber(m_header.front().section(QRegularExpression("[;\t ]"), 0, 0)) &&
            std::ranges::none_of(m_header.front(), [](QChar letter) { return letter.isLetter(); })) {
            throw Error(m_path + QString(", line %1").arg(row.line), "this row is neither a title nor complete");
        }
    }
}

QString Table::readContent() const
{
    return QString::fromUtf8(asUtf8(m_path, readFile(m_path, maxTableBytes))).replace("\r\n", "\n");
}

QString Table::firstColumn(const QStringList& names) const
{
    const auto found = std::ranges::find_first_of(names, m_header);
    return found == names.end() ? QString() : *found;
}

QList<Table::Row> Table::parse(QStringView content, QChar separator, qsizetype mostRows) const
{
    QList<Row> rows;
    Row row{.line = 1, .fields = {{}}};
    for (qsizetype at = 0, line = 1; at <= content.size() && rows.size() < mostRows; ++at) {
        const QChar letter = at < content.size() ? content[at] : u'\n';
        if (letter == '"' && row.fields.last().trimmed().isEmpty()) {
            const qsizetype length = readQuoted(content.sliced(at), row.fields.last());
            if (length == 0) {
                throw Error(m_path + QString(", line %1").arg(line), "a quotation mark is not closed");
            }
            line += row.fields.last().count('\n');
            at += length - 1;
        } else if (letter == separator) {
            row.fields.emplace_back();
        } else if (letter == '\n' || letter == '\r') {
            std::ranges::transform(row.fields, row.fields.begin(), [](const QString& text) { return text.trimmed(); });
            if (row.fields.count(QString()) < row.fields.size()) {
                rows.append(row);
            }
            row = {.line = ++line, .fields = {{}}};
        } else {
            row.fields.last() += letter;
        }
    }
    return rows;
}

QString Table::text(qsizetype row, const QString& column) const
{
    const QString field = fields(row).value(m_header.indexOf(column));
    return field.startsWith('\'') && looksLikeFormula(field.sliced(1)) ? field.sliced(1) : field;
}

std::optional<double> Table::number(qsizetype row, const QString& column, double least, double most) const
{
    const QString field = text(row, column);
    const std::optional<double> value = parseNumber(field);
    if (!field.isEmpty() && (!value || *value < least || *value > most)) {
        fail(row, column + " is “" + field + QString("”, which is not a number from %1 to %2").arg(least).arg(most));
    }
    return value;
}

void Table::fail(qsizetype row, const QString& cause) const
{
    throw Error(m_path + QString(", line %1").arg(m_rows.at(row).line), cause);
}

} // namespace histolens
