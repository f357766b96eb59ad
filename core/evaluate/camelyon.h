#pragma once

#include <QMap>
#include <QString>

namespace histolens {

// What the Camelyon16 data set says by its names and its reference table.

enum class Diagnosis : std::uint8_t { Unknown, Normal, Tumour };

/// The name by which a slide's files find each other: its stem in lower case.
QString slideNameOf(const QString& path);
/// For the words normal, tumor and tumour in any letter case.
Diagnosis diagnosisNamed(const QString& word);

namespace camelyon {

/// For tumor_N and normal_N.
Diagnosis diagnosisByName(const QString& name);
bool isTraining(const QString& name);
bool isTest(const QString& name);
/// Some of its tumour is not outlined.
bool isIncomplete(const QString& name);

} // namespace camelyon

struct ReferenceRow {
    Diagnosis diagnosis = Diagnosis::Unknown;
    QString caseName;
};

/// A reference table in either of Camelyon16's forms, by slide name. Throws Error.
QMap<QString, ReferenceRow> readReference(const QString& path);

} // namespace histolens
