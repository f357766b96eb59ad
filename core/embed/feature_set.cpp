#include "core/embed/feature_set.h"

#include "core/base/files.h"
#include "core/base/hdf5.h"
#include "core/base/text.h"
#include <QDir>

namespace histolens {

namespace {

constexpr std::size_t maxValues = 2'000'000'000; // 8 GB

template <typename Value>
Value attributeOf(const HighFive::DataSet& set, const char* name)
{
    try {
        return set.getAttribute(name).read<Value>();
    } catch (const HighFive::Exception&) {
        return {}; // other tools leave it out, or store it otherwise
    }
}

/// CLAM does not say, but its tiles lie side by side.
double smallestStep(const std::vector<std::array<double, 2>>& corners)
{
    double least = INFINITY;
    for (const auto& [a, b] : corners | std::views::pairwise) {
        const double step = std::max(std::abs(a[0] - b[0]), std::abs(a[1] - b[1]));
        least = step > 0 ? std::min(least, step) : least;
    }
    return std::isinf(least) ? 256 : least;
}

void readPlaces(const HighFive::File& file, const QString& path, FeatureSet& set)
{
    const auto has = [&](const char* name, const std::vector<std::size_t>& shape) {
        return file.exist(name) && file.getDataSet(name).getDimensions() == shape;
    };
    if (has("coords", {set.items.size(), 2})) {
        const HighFive::DataSet places = file.getDataSet("coords");
        const auto corners = places.read<std::vector<std::array<double, 2>>>();
        const auto stated = static_cast<double>(attributeOf<std::int64_t>(places, "patch_size_level0"));
        const double side = stated > 0 ? stated : smallestStep(corners);
        for (auto [item, corner] : std::views::zip(set.items, corners)) {
            item.box = std::abs(corner[0]) + std::abs(corner[1]) < 1e9
                           ? Level0Rect{.x = corner[0], .y = corner[1], .width = side, .height = side}
                           : Level0Rect();
        }
        if (const auto name = attributeOf<std::string>(places, "name"); !name.empty()) {
            set.sources.front().name = QString::fromStdString(name);
        }
    } else if (has("paths", {set.items.size()}) &&
               file.getDataSet("paths").getDataType().getClass() == HighFive::DataTypeClass::String) {
        set.sources.clear();
        for (const std::string& stored : file.getDataSet("paths").read<std::vector<std::string>>()) {
            const QString given = QString::fromStdString(stored);
            const QFileInfo image(QFile::exists(given) ? given : QFileInfo(path).dir().filePath(given));
            set.items[set.sources.size()] = {.source = static_cast<int>(set.sources.size()),
                                             .label = set.labelOf(image.dir().dirName())};
            set.sources.push_back({.name = image.fileName(), .path = image.filePath()});
        }
    }
}

} // namespace

Roi FeatureSet::roiOf(std::size_t row) const
{
    const auto& [source, box, label] = items[row];
    return {.path = sources[source].path,
            .area = box.width > 0
                        ? boxGeometry(Form::Rectangle, {.x = box.x, .y = box.y}, {.x = box.right(), .y = box.bottom()})
                        : Geometry()};
}

int FeatureSet::labelOf(const QString& className)
{
    if (!className.isEmpty() && !classes.contains(className)) {
        classes.append(className);
    }
    return static_cast<int>(classes.indexOf(className));
}

void FeatureSet::append(const FeatureSet& other)
{
    if (!items.empty() && (other.encoder != encoder || other.rows.cols != rows.cols)) {
        throw Error(other.sources.front().name,
                    "its features are from another encoder, and cannot be compared with the others");
    }
    encoder = other.encoder;
    rows.push_back(other.rows);
    for (const Item& item : other.items) {
        items.push_back({.source = item.source + static_cast<int>(sources.size()),
                         .box = item.box,
                         .label = labelOf(other.classes.value(item.label))});
    }
    sources.append_range(other.sources);
}

FeatureSet readFeatures(const QString& path)
{
    requireFile(path);
    FeatureSet set{.sources = {{.name = QFileInfo(path).completeBaseName()}}};
    withHdf5(path, [&] {
        const HighFive::File file(path.toStdString());
        const std::vector<std::size_t> shape =
            file.exist("features") ? file.getDataSet("features").getDimensions() : std::vector<std::size_t>();
        if (shape.size() != 2 || shape[0] == 0 || shape[1] == 0) {
            throw Error(path, "it needs a data set “features” with a row for each tile or image");
        }
        if (shape[0] > maxValues / shape[1] || shape[0] > maxValues / 100) {
            throw Error(path, "it holds more than the limit of 20 million rows, or of 2 billion values");
        }
        const HighFive::DataSet features = file.getDataSet("features");
        set.rows.create(static_cast<int>(shape[0]), static_cast<int>(shape[1]));
        features.read_raw(set.rows[0]);
        set.encoder = QString::fromStdString(attributeOf<std::string>(
            features, features.hasAttribute("encoder_identity") ? "encoder_identity" : "encoder"));
        set.items.resize(shape[0]);
        readPlaces(file, path, set);
    });
    for (int row = 0; row < set.rows.rows; ++row) {
        if (!std::isfinite(cv::norm(set.rows.row(row), cv::NORM_L1))) {
            throw Error(
                path,
                QString("row %1 of its features, counting from 0, holds a value that is not a finite number").arg(row));
        }
    }
    return set;
}

QByteArray layoutTable(std::span<const cv::Point2f> points)
{
    QByteArray table = "x,y\n";
    for (const cv::Point2f& point : points) {
        table += floatText(point.x) + ',' + floatText(point.y) + '\n';
    }
    return table;
}

} // namespace histolens
