#pragma once

#include "core/base/error.h"
#include "core/image/pixels.h"
#include "core/model/model.h"

#include "core/engine/engine.h"
#include <QTest>

namespace histolens::test {

/// A path in a folder that lasts as long as the test program. The folder's name is not ASCII, and has a space.
QString scratch(const QString& name);
/// A file of tests/data.
QString fixture(const QString& name);
/// A path below $HISTOLENS_TEST_DATA, or empty if that is not set.
QString realData(const QString& name);

/// Tissue-coloured blobs and noise, the same for the same seed.
Pixels texture(cv::Size size, int seed = 0);
/// Glass with one rectangle of tissue.
Pixels tissueOnGlass(cv::Size size, cv::Rect tissue, int seed = 0);
/// Paints a spot that `markerModel` takes for tumour.
void addMarker(Pixels& image, cv::Point centre, int radius);

/// Writes a JPEG pyramid into the scratch folder, and returns its path. A scale of 0 is left out.
QString writeSlide(const QString& name, const Pixels& image, double mpp = 1, const QByteArray& description = {});
/// Overwrites the start of one tile of level 0.
void corruptTile(const QString& slide, cv::Point tile);

/// A model at 1 µm/px whose score rises with the amount of green marker in a window, and its file.
Model markerModel();
QString markerModelPath();

/// A ResNet of 48 px at 1 µm/px that takes a window for Tumor if it is mostly marker, and else for stroma, never fat.
Model greenClassifier();
/// Of every window of an image, for a model with two classes that scans in one pass.
cv::Mat1f tumourLogits(const Engine& engine, const Pixels& image);

/// Keeps the model library and the caches in the scratch folder, also for `runProgram`.
void useScratchFolders();

/// The message of the Error that `work` throws, or empty.
QString errorOf(const std::function<void()>& work);
double largestDifference(const cv::Mat& a, const cv::Mat& b);

struct Run {
    int status = 0;
    QByteArray out;
    QString errors;
};
/// Runs the real program with no display, in the scratch folder.
Run runProgram(const QStringList& arguments);
QJsonValue jsonOf(const Run& run);

} // namespace histolens::test

#define REQUIRE_REAL_DATA()                                                                                            \
    if (histolens::test::realData({}).isEmpty()) {                                                                     \
        QSKIP("HISTOLENS_TEST_DATA is not set");                                                                       \
    }

#define COMPARE_NEAR(actual, expected, tolerance) QCOMPARE_LE(std::abs((actual) - (expected)), tolerance)

#define VERIFY_CONTAINS(text, part) QVERIFY2(QString(text).contains(part), qPrintable(QString(text)))
