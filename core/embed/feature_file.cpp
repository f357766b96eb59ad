#include "core/embed/feature_file.h"

#include "core/base/files.h"
#include "core/base/hdf5.h"
#include <QFileInfo>
#include <filesystem>

namespace histolens {

namespace {

constexpr int formatVersion = 1;

template <typename Value>
HighFive::DataSet growingSet(HighFive::File& file, const char* name, std::size_t columns)
{
    HighFive::DataSetCreateProps properties;
    properties.add(HighFive::Chunking({64, columns}));
    return file.createDataSet<Value>(name, HighFive::DataSpace({0, columns}, {HighFive::DataSpace::UNLIMITED, columns}),
                                     properties);
}

template <typename Value>
void appendRows(HighFive::DataSet& set, const Value* values, std::size_t rows)
{
    const std::vector<std::size_t> size = set.getDimensions();
    set.resize({size[0] + rows, size[1]});
    set.select({size[0], 0}, {rows, size[1]}).write_raw(values);
}

/// TRIDENT names a scale by the objective that usually gives it.
std::int64_t magnificationOf(double mpp)
{
    const double exact = 10 / mpp;
    const double usual = 5 * std::exp2(std::round(std::log2(exact / 5)));
    return std::max<std::int64_t>(1, std::llround(std::abs(exact / usual - 1) < 0.2 ? usual : exact));
}

} // namespace

struct FeatureWriter::State {
    QString path;
    Model encoder;
    QTemporaryFile part{QFileInfo(path).path() + "/.features-XXXXXX"};
    std::unique_ptr<HighFive::File> file;
    qint64 rows = 0;
};

FeatureWriter::FeatureWriter(const QString& path, const Model& encoder)
    : m_state(new State{.path = path, .encoder = encoder})
{
    requireWritable(path);
    if (!m_state->part.open()) {
        throw Error(path, m_state->part.errorString());
    }
    const QString part = m_state->part.fileName();
    m_state->part.remove(); // so that it is made anew with the usual permissions
    m_state->part.setFileName(part);
    withHdf5(path, [&] {
        m_state->file = std::make_unique<HighFive::File>(part.toStdString(), HighFive::File::Excl);
        HighFive::DataSet features =
            growingSet<float>(*m_state->file, "features", nn::featureCount(encoder.layout, encoder.pool));
        features.createAttribute("encoder", encoder.name.toStdString());
        features.createAttribute("encoder_identity", encoder.identity().toStdString());
        m_state->file->createAttribute("format_version", formatVersion);
    });
}

FeatureWriter::~FeatureWriter()
{
    m_state->file.reset();
    QFile::remove(m_state->part.fileName());
}

qint64 FeatureWriter::rows() const
{
    return m_state->rows;
}

void FeatureWriter::append(const cv::Mat1f& features, const std::vector<Level0Point>& corners)
{
    if (features.empty()) {
        return;
    }
    withHdf5(m_state->path, [&] {
        HighFive::File& file = *m_state->file;
        HighFive::DataSet values = file.getDataSet("features");
        appendRows(values, features[0], features.rows);
        if (!corners.empty()) {
            std::vector<std::int64_t> numbers;
            for (const auto [x, y] : corners) {
                numbers.append_range(std::array{std::llround(x), std::llround(y)});
            }
            HighFive::DataSet places =
                m_state->rows == 0 ? growingSet<std::int64_t>(file, "coords", 2) : file.getDataSet("coords");
            appendRows(places, numbers.data(), corners.size());
        }
    });
    m_state->rows += features.rows;
}

void FeatureWriter::finishSlide(const QString& name, const SlideInfo& info, const HeatmapGrid& grid)
{
    const Model& encoder = m_state->encoder;
    withHdf5(m_state->path, [&] {
        HighFive::DataSet places = m_state->file->getDataSet("coords");
        const auto set = [&](const char* key, std::int64_t value) { places.createAttribute(key, value); };
        set("patch_size", encoder.windowPx);
        set("patch_size_level0", std::llround(grid.step.width * encoder.windowPx / encoder.stridePx));
        set("level0_magnification", magnificationOf(grid.cellUm / grid.step.width));
        set("target_magnification", magnificationOf(encoder.mpp));
        set("overlap", encoder.windowPx - encoder.stridePx);
        set("level0_width", info.size().width);
        set("level0_height", info.size().height);
        places.createAttribute("name", name.toStdString());
        places.createAttribute("mpp", encoder.mpp);
    });
    commit();
}

void FeatureWriter::finishImages(const QStringList& paths)
{
    withHdf5(m_state->path, [&] {
        m_state->file->createDataSet("paths", paths | std::views::transform(&QString::toStdString) |
                                                  std::ranges::to<std::vector>());
    });
    commit();
}

void FeatureWriter::commit()
{
    withHdf5(m_state->path, [&] { m_state->file->flush(); });
    m_state->file.reset();
    replaceFile(m_state->part.fileName(), m_state->path);
}

} // namespace histolens
