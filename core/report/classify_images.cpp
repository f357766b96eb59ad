#include "core/report/classify_images.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/image/image_file.h"

#include "core/detect/scan_plan.h"
#include "core/engine/image_windows.h"
#include "core/probe/roi_features.h"
#include <numeric>

namespace histolens {
namespace {

/// A path that a spreadsheet would take for a formula is written in another form that names the same file.
QByteArray pathField(const QString& path)
{
    return csvField(QString("=+-@\t\r").contains(path.front()) ? "./" + path : path);
}

/// The classes' positions, with tumour last.
std::vector<int> columnsOf(const Model& model)
{
    std::vector<int> columns(model.classes.size());
    std::ranges::iota(columns, 0);
    std::ranges::stable_partition(columns, [&](int index) { return index != model.positive; });
    return columns;
}

} // namespace

ClassifyOutcome classifyImages(const Model& model, const ClassifyOptions& options, const JobControl& job)
{
    requireClassifier(model);
    const QStringList paths = expandFolders(options.inputs, imageSuffixes());
    requireWritable(options.out);
    const std::vector<int> columns = columnsOf(model);
    std::vector<QByteArray> rows(paths.size());
    const auto put = [&](qsizetype index, const cv::Mat1d& shares) {
        rows[index] = pathField(paths[index]);
        for (const int column : columns) {
            rows[index] += ',' + floatText(static_cast<float>(shares(column)));
        }
        rows[index] += '\n';
    };
    ClassifyOutcome outcome{.precision = options.precision};
    if (model.provenance["tiled"].toBool()) { // a probe, whose examples were covered with tiles
        const auto roiOf = [&](const QString& path) { return Roi{.path = path, .mpp = options.mpp}; };
        const cv::Mat1d shares = classifyRois(paths | std::views::transform(roiOf) | std::ranges::to<std::vector>(),
                                              model, {.precision = options.precision, .threads = options.threads}, job);
        for (int row = 0; row < shares.rows; ++row) {
            put(row, shares.row(row));
        }
    } else {
        const ImageRun run(paths, model, options.mpp, options.precision, options.threads, job);
        outcome.precision = run.engine().precision();
        outcome.errors = run.forEachBatch("Scoring", [&](std::size_t, const auto& positions, const auto& windows) {
            const cv::Mat1d shares = scoreWindows(run.engine(), windows, model.orientations, job.stop);
            for (int row = 0; row < shares.rows; ++row) {
                put(positions[row], shares.row(row));
            }
        });
    }
    outcome.scored = static_cast<int>(paths.size() - outcome.errors.size());
    QByteArray table = "path";
    for (const int column : columns) {
        table += ',' + csvField("prob_" + model.classes[column]);
    }
    writeFile(options.out, table + '\n' + QByteArrayList(rows.begin(), rows.end()).join());
    return outcome;
}

} // namespace histolens
