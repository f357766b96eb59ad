#include "core/evaluate/camelyon.h"

#include "core/annotation/annotation_file.h"
#include "core/base/error.h"
#include "core/base/table.h"
#include "core/slide/open_source.h"
#include <QFileInfo>
#include <QRegularExpression>

namespace histolens {

QString slideNameOf(const QString& path)
{
    static const QStringList suffixes = slideSuffixes() + annotationSuffixes() + QStringList{"csv"};
    QString name = QFileInfo(path).fileName().normalized(QString::NormalizationForm_C).toLower();
    while (name.contains('.') && suffixes.contains(name.section('.', -1))) {
        name = name.section('.', 0, -2);
    }
    return name;
}

Diagnosis diagnosisNamed(const QString& word)
{
    if (word.compare("normal", Qt::CaseInsensitive) == 0) {
        return Diagnosis::Normal;
    }
    return QStringList{"tumor", "tumour"}.contains(word, Qt::CaseInsensitive) ? Diagnosis::Tumour : Diagnosis::Unknown;
}

Diagnosis camelyon::diagnosisByName(const QString& name)
{
    return isTraining(name) ? diagnosisNamed(name.section('_', 0, 0)) : Diagnosis::Unknown;
}

bool camelyon::isTraining(const QString& name)
{
    static const QRegularExpression form(R"(^(tumou?r|normal)_\d+$)");
    return name.contains(form);
}

bool camelyon::isTest(const QString& name)
{
    static const QRegularExpression form(R"(^test_\d+$)");
    return name.contains(form);
}

bool camelyon::isIncomplete(const QString& name)
{
    static const QRegularExpression listed(
        "^(tumor_(010|015|018|020|025|029|033|034|044|046|051|054|055|056|067|079|085|092|095|110)|test_114)$");
    return name.contains(listed);
}

QMap<QString, ReferenceRow> readReference(const QString& path)
{
    const auto isDiagnosis = [](const QString& field) { return diagnosisNamed(field) != Diagnosis::Unknown; };
    const Table table(
        path, [&](const QStringList& fields) { return fields.size() > 1 && std::ranges::any_of(fields, isDiagnosis); });
    if (table.rowCount() == 0) {
        throw Error(path, "it needs rows with a slide's name and then Tumor or Normal");
    }
    const auto columnOf = [&](const QStringList& names, qsizetype otherwise) {
        const QString name = table.firstColumn(names);
        return name.isEmpty() ? otherwise : table.header().indexOf(name);
    };
    const qsizetype nameColumn = columnOf({"image", "slide", "name"}, 0);
    const qsizetype typeColumn = columnOf({"type", "label", "diagnosis"}, 1);
    const qsizetype caseColumn = columnOf({"case", "patient"}, -1);
    QMap<QString, ReferenceRow> rows;
    for (qsizetype row = 0; row < table.rowCount(); ++row) {
        const QStringList& fields = table.fields(row);
        const QString name = slideNameOf(fields.value(nameColumn));
        const Diagnosis diagnosis = diagnosisNamed(fields.value(typeColumn));
        if (diagnosis == Diagnosis::Unknown || name.isEmpty()) {
            table.fail(row, "a slide's name and then Tumor or Normal are expected, not “" + fields.join(", ") + "”");
        }
        if (rows.contains(name) && rows[name].diagnosis != diagnosis) {
            table.fail(row, name + " is listed as both tumour and normal");
        }
        rows.insert(name, {.diagnosis = diagnosis, .caseName = fields.value(caseColumn)});
    }
    return rows;
}

} // namespace histolens
