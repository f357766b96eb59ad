#include "core/report/classify_images.h"

#include "core/base/error.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/engine/engine.h"
#include "core/image/image_file.h"
#include "core/image/resample.h"
#include "core/job/parallel.h"

#include <numeric>

namespace histolens {
namespace {

constexpr qsizetype sampleCount = 32;

/// A path that a spreadsheet would take for a formula is written in another form that names the same file.
QByteArray pathField(const QString& path)
{
    return csvField(QString("=+-@\t\r").contains(path.front()) ? "./" + path : path);
}

QByteArray scoreFields(const cv::Mat& logits)
{
    std::vector<double> odds(logits.ptr<float>(), logits.ptr<float>() + logits.channels());
    const double peak = std::ranges::max(odds);
    std::ranges::transform(odds, odds.begin(), [&](double logit) { return std::exp(logit - peak); });
    const double total = std::accumulate(odds.begin(), odds.end(), 0.0);
    QByteArray fields;
    for (const double share : odds) {
        fields += ',' + floatText(static_cast<float>(share / total));
    }
    return fields;
}

} // namespace

ClassifyOutcome classifyImages(const ClassifyOptions& options, const JobControl& job)
{
    const Model model = loadModel(options.model);
    const QStringList paths = expandFolders(options.inputs, imageSuffixes());
    requireWritable(options.out);
    std::vector<QString> errors(paths.size());
    const auto readWindow = [&](qsizetype index) {
        try {
            const double downsample = model.mpp / options.mpp.value_or(model.mpp);
            return centreWindow(readImage(paths[index]), downsample, nn::InvariantLayout::windowPx);
        } catch (const Error& error) {
            errors[index] = messageOf(error);
            return Pixels();
        }
    };

    std::vector<Pixels> samples;
    for (qsizetype index = 0; index < paths.size(); index += paths.size() / sampleCount + 1) {
        samples.push_back(readWindow(index));
    }
    std::erase_if(samples, [](const Pixels& sample) { return sample.empty(); });
    const Engine engine = Engine::choose(model, options.precision, samples);

    std::vector<QByteArray> rows(paths.size());
    parallelFor(rows.size(), options.threads, [&](std::size_t row) {
        job.advance("Scoring", static_cast<double>(row) / static_cast<double>(rows.size()));
        const auto index = static_cast<qsizetype>(row);
        if (const Pixels window = readWindow(index); !window.empty()) {
            rows[row] = pathField(paths[index]) + scoreFields(engine.logits(window)) + '\n';
        }
    });

    ClassifyOutcome outcome{.precision = engine.precision(), .errors = {errors.begin(), errors.end()}};
    outcome.errors.removeAll(QString());
    outcome.scored = static_cast<int>(paths.size() - outcome.errors.size());
    if (outcome.scored == 0) {
        throw Error(outcome.errors.front());
    }
    QByteArray table = "path";
    for (const QString& name : model.classes) {
        table += ',' + csvField("prob_" + name);
    }
    writeFile(options.out, table + '\n' + QByteArrayList(rows.begin(), rows.end()).join());
    return outcome;
}

} // namespace histolens
