#include "core/model/model_checks.h"

#include "core/nn/folded_network.h"
#include "core/slide/geometry.h"
#include <format>
#include <opencv2/core.hpp>

namespace histolens {

namespace {

void require(bool holds, const QString& otherwise)
{
    if (!holds) {
        throw std::invalid_argument(otherwise.toStdString());
    }
}

void checkHead(const Model& model)
{
    const nn::Weights& weights = *model.weights;
    const std::string head = nn::headName(model.layout);
    std::int64_t inputs = nn::featureCount(model.layout, model.pool);
    const auto checkLayer = [&](const std::string& name, std::int64_t outputs) {
        require(nn::shapeOf(weights, name + ".weight", 2) == std::vector{outputs, inputs} &&
                    nn::shapeOf(weights, name + ".bias", 1)[0] == outputs,
                QString("tensor %1.weight or its bias does not lead from %2 values to %3")
                    .arg(name.c_str())
                    .arg(inputs)
                    .arg(outputs));
        inputs = outputs;
    };
    if (weights.contains(head + "_hidden.weight")) {
        checkLayer(head + "_hidden", nn::shapeOf(weights, head + "_hidden.weight", 2)[0]);
    }
    checkLayer(head, model.classes.size());
}

void applyWindow(Model& model, const ModelSettings& settings)
{
    model.windowPx = settings.windowPx.value_or(model.windowPx);
    model.labelledPx = std::min(model.labelledPx, model.windowPx);
    if (model.scansInOnePass()) {
        require(model.windowPx == nn::InvariantLayout::windowPx &&
                    settings.stridePx.value_or(model.stridePx) == model.stridePx,
                "it always scans with windows of 96 px at a stride of 8 px, in all eight orientations");
        return;
    }
    require(model.windowPx >= 8 && model.windowPx <= Model::maxWindowPx,
            QString("its window must be 8 to %1 px").arg(Model::maxWindowPx));
    if (const nn::VitLayout* vit = model.vit()) {
        constexpr int maxGrid = 74;
        require(model.windowPx % vit->patchPx == 0 && model.windowPx / vit->patchPx <= maxGrid,
                QString("its window of %1 px must be 1 to %2 whole patches of %3 px")
                    .arg(model.windowPx)
                    .arg(maxGrid)
                    .arg(vit->patchPx));
    }
    model.stridePx = settings.stridePx.value_or(model.windowPx);
    model.orientations = settings.orientations.value_or(1);
    require(model.stridePx * 32 >= model.windowPx && model.stridePx <= model.windowPx,
            QString("the stride must be %1 to %2 px, which is its window")
                .arg((model.windowPx + 31) / 32)
                .arg(model.windowPx));
}

} // namespace

void checkTensors(const Model& model)
{
    if (model.isProgram()) {
        require(!model.script.isEmpty() && !model.classes.isEmpty(), "it lacks its program or its classes");
        return;
    }
    nn::checkWeights(model.layout, *model.weights);
    if (model.hasFeatures() && !model.classes.isEmpty()) {
        checkHead(model);
    }
    for (const auto& [name, array] : *model.weights) {
        require(std::isfinite(cv::norm(array.values, cv::NORM_L1)),
                QString("tensor %1 holds a value that is not a finite number").arg(name.c_str()));
    }
}

void applySettings(Model& model, const ModelSettings& settings)
{
    model.mpp = settings.mpp.value_or(model.mpp);
    require(model.mpp == 0 || (model.mpp >= Mpp::least && model.mpp <= Mpp::most), "its scale is not believable");
    auto& [mean, deviation] = model.normalisation;
    mean = settings.mean.empty() ? mean : settings.mean;
    deviation = settings.deviation.empty() ? deviation : settings.deviation;
    require(mean.size() == 3 && deviation.size() == 3 && cv::checkRange(mean, true, nullptr, 0, 1.0001) &&
                cv::checkRange(deviation, true, nullptr, 1e-3, 10),
            "its mean and std must be three numbers each, for pixels from 0 to 1");
    if (auto* vit = std::get_if<nn::VitLayout>(&model.layout); vit != nullptr && settings.heads) {
        vit->settings.heads = *settings.heads;
        *vit = nn::inferVit(*model.weights, vit->settings);
    }
    applyWindow(model, settings);

    if (!settings.classes.isEmpty()) {
        require(settings.classes.size() == model.classes.size(),
                QString("it has %1 outputs, and %2 class names are given")
                    .arg(model.classes.size())
                    .arg(settings.classes.size()));
        model.classes = settings.classes;
    }
    if (!settings.classes.isEmpty() || !settings.positive.isEmpty()) {
        model.positive = findPositive(model.classes, settings.positive);
        require(model.findsTumour() || settings.positive.isEmpty(),
                "it has no class “" + settings.positive + "”; its classes are " + model.classes.mid(0, 20).join(", "));
    }
}

} // namespace histolens
