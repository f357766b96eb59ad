#include "ui/commands/model_actions.h"

#include "core/model/model_question.h"
#include "ui/dialogs/model_dialogs.h"
#include <QDockWidget>
#include <QMainWindow>
#include <QPointer>

namespace histolens {

void addToLibrary(Workbench& bench, const ModelAddition& addition,
                  const std::function<void(const ModelSummary&)>& onAdded)
{
    const auto outcome = std::make_shared<std::pair<ModelSummary, ModelQuestion::Topics>>();
    const auto work = [addition, outcome](const JobControl& job) {
        try {
            outcome->first = addModel(addition, job);
        } catch (const ModelQuestion& question) {
            outcome->second = question.topics;
        }
    };
    bench.session.runJob("Adding " + QFileInfo(addition.source).fileName(), work, [=, &bench] {
        ModelAddition answered = addition;
        if (!outcome->second) {
            bench.session.shelf().reload();
            if (onAdded) {
                onAdded(outcome->first);
            }
        } else if (answerQuestions(bench.window, outcome->second, answered)) {
            addToLibrary(bench, answered, onAdded);
        }
    });
}

void useModel(Workbench& bench, const ModelSummary& model, ModelUse use, const ModelSettings& settings)
{
    if (model.mpp == 0) {
        if (const auto changed = askModelSettings(bench.window, model); changed && changed->settings.mpp) {
            addToLibrary(bench, *changed,
                         [=, &bench](const ModelSummary& added) { useModel(bench, added, use, settings); });
        }
        return;
    }
    const auto loaded = std::make_shared<Model>();
    const auto load = [=](const JobControl&) { *loaded = loadModel(model.path, settings); };
    bench.session.runJob("Loading " + model.name, load, [loaded, use, &bench] {
        if (use == ModelUse::Compare) {
            bench.session.setComparedModel(*loaded);
            bench.views.compareModels();
            return;
        }
        bench.session.setModel(*loaded);
        if (use == ModelUse::Scan && bench.hasSlide()) {
            bench.settings.setVisible(layers::heatmap, true);
            bench.views.document()->scan().start();
        }
    });
}

void showPanel(Workbench& bench, const QString& title)
{
    auto* dock = bench.window.findChild<QDockWidget*>(title);
    const int width = std::min(28 * dock->fontMetrics().height(), bench.window.width() * 2 / 5);
    const bool wasHidden = dock->isHidden();
    dock->show();
    dock->raise();
    if (wasHidden && dock->property("isWide").toBool()) {
        bench.window.resizeDocks({dock}, {width}, Qt::Horizontal);
    }
}

} // namespace histolens
