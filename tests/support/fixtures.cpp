#include "tests/support/fixtures.h"

#include "core/base/files.h"
#include "core/image/tiff_writer.h"
#include "core/slide/tiff_layout.h"

#include "core/engine/class_scores.h"
#include <QProcess>
#include <QTemporaryDir>
#include <opencv2/imgproc.hpp>

namespace histolens::test {

QString scratch(const QString& name)
{
    static const QTemporaryDir folder(QDir::tempPath() + "/histolens Präparat 切片-XXXXXX");
    return folder.filePath(name);
}

QString fixture(const QString& name)
{
    return HISTOLENS_FIXTURES "/" + name;
}

QString realData(const QString& name)
{
    const QString folder = qEnvironmentVariable("HISTOLENS_TEST_DATA");
    return folder.isEmpty() ? QString() : QDir::cleanPath(folder + '/' + name);
}

Pixels texture(cv::Size size, int seed)
{
    cv::RNG random(seed + 1);
    Pixels coarse(size / 12 + cv::Size(2, 2));
    random.fill(coarse, cv::RNG::UNIFORM, cv::Scalar(150, 60, 150, 255), cv::Scalar(220, 140, 230, 256));
    Pixels image;
    cv::resize(coarse, image, size, 0, 0, cv::INTER_CUBIC);
    Pixels noise(size);
    random.fill(noise, cv::RNG::UNIFORM, cv::Scalar::all(0), cv::Scalar::all(12));
    image += noise;
    return image;
}

Pixels tissueOnGlass(cv::Size size, cv::Rect tissue, int seed)
{
    Pixels image(size, rgb(243, 242, 244));
    texture(tissue.size(), seed).copyTo(image(tissue));
    return image;
}

void addMarker(Pixels& image, cv::Point centre, int radius)
{
    image(cv::Rect(centre - cv::Point(radius, radius), centre + cv::Point(radius, radius))) = rgb(20, 200, 20);
}

QString writeSlide(const QString& name, const Pixels& image, double mpp, const QByteArray& description)
{
    writeFile(scratch(name), encodePyramidTiff(image, {.mpp = {mpp, mpp}, .text = description}));
    return scratch(name);
}

void corruptTile(const QString& slide, cv::Point tile)
{
    const TiledDirectory level = readTiffLayout(slide).directories.front();
    const int columns = (level.size.width - 1) / level.tileSize.width + 1;
    QFile file(slide);
    if (!file.open(QIODevice::ReadWrite) || !file.seek(level.tiles.at(tile.y * columns + tile.x).offset)) {
        throw Error(slide, file.errorString());
    }
    file.write(QByteArray(64, 'x'));
}

/// The first layer keeps green minus red, and the others only average it.
Model markerModel()
{
    Model model = loadModel(fixture("tiny.safetensors"));
    nn::Weights weights = *model.weights;
    for (auto& [name, array] : weights) {
        const auto perFilter =
            static_cast<float>(std::ssize(array.values) / array.shape[0]); // NOLINT(*-integer-division)
        float value = name.ends_with("scale") || name.ends_with("variance") ? 1 : 0;
        if (name.ends_with(".weight") && !name.contains("shortcut")) {
            value = 1 / perFilter;
        }
        std::ranges::fill(array.values, value);
    }
    std::vector<float>& first = weights["stem1.weight"].values;
    for (std::size_t i = 0; i < first.size(); ++i) {
        first[i] *= std::array{-2.F, 2.F, 0.F}.at(i / 36 % 3);
    }
    weights["head_weight"].values = {0, 0, 0, 10, 10, 10};
    weights["head_bias"].values = {0, -4};
    model.weights = std::make_shared<const nn::Weights>(weights);
    model.normalisation = {};
    model.name = "marker";
    model.scope = "It knows only green markers.";
    return model;
}

QString markerModelPath()
{
    QString path = scratch("marker.safetensors");
    if (!QFile::exists(path)) {
        saveModel(path, markerModel());
    }
    return path;
}

Model greenClassifier()
{
    Model model = loadModel(fixture("models/wsinfer_resnet"), {.mpp = 1});
    nn::Weights weights = *model.weights;
    for (auto& [name, array] : weights) {
        const auto perFilter =
            static_cast<float>(std::ssize(array.values) / array.shape[0]); // NOLINT(*-integer-division)
        const bool isGain = array.shape.size() == 1 && (name.ends_with("weight") || name.ends_with("running_var"));
        std::ranges::fill(array.values, isGain ? 1 : 0);
        if (name.ends_with("downsample.0.weight")) {
            std::ranges::fill(array.values, 1 / perFilter);
        }
    }
    std::vector<float>& first = weights["conv1.weight"].values;
    for (std::size_t i = 0; i < first.size(); ++i) {
        first[i] = std::array{-1.F, 1.F, 0.F}.at(i / 49 % 3) / 49;
    }
    std::ranges::fill(weights["fc.weight"].values | std::views::drop(16) | std::views::take(16), 0.5);
    weights["fc.bias"].values = {3, 0, 1};
    model.weights = std::make_shared<const nn::Weights>(weights);
    model.normalisation = {};
    model.name = "green";
    return model;
}

cv::Mat1f tumourLogits(const Engine& engine, const Pixels& image)
{
    const cv::Mat logits = engine.onePass(image).clone();
    return logOdds(probabilities(logits.reshape(1, static_cast<int>(logits.total()))), 1).reshape(1, logits.rows);
}

void useScratchFolders()
{
    for (const char* name : {"XDG_DATA_HOME", "XDG_CACHE_HOME"}) {
        qputenv(name, scratch("home").toUtf8());
    }
}

QJsonValue jsonOf(const Run& run)
{
    return QJsonValue::fromJson(run.out);
}

QString errorOf(const std::function<void()>& work)
{
    try {
        work();
    } catch (const Error& error) {
        return messageOf(error);
    }
    return {};
}

double largestDifference(const cv::Mat& a, const cv::Mat& b)
{
    const bool comparable =
        !a.empty() && a.rows == b.rows && a.cols == b.cols && cv::checkRange(a) && cv::checkRange(b);
    return comparable ? cv::norm(a.dims == 1 ? a.reshape(0, {1, a.cols}) : a,
                                 b.dims == 1 ? b.reshape(0, {1, b.cols}) : b, cv::NORM_INF)
                      : std::numeric_limits<double>::infinity();
}

Run runProgram(const QStringList& arguments)
{
    QProcess process;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("DISPLAY");
    environment.remove("WAYLAND_DISPLAY");
    environment.remove("QT_QPA_PLATFORM");
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(scratch({}));
    process.start(HISTOLENS_PROGRAM, arguments);
    process.waitForFinished(-1);
    return {.status = process.exitStatus() == QProcess::NormalExit ? process.exitCode() : -1,
            .out = process.readAllStandardOutput(),
            .errors = QString::fromUtf8(process.readAllStandardError())};
}

} // namespace histolens::test
