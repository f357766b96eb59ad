#include "core/embed/embed.h"
#include "ui/commands/menus.h"
#include "ui/commands/model_actions.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/training_dialogs.h"
#include "ui/panels/evaluation_panel.h"
#include "ui/panels/model_box.h"
#include "ui/panels/probe_panel.h"
#include <QMainWindow>
#include <QMenuBar>

namespace histolens {

namespace {

void startDetector(Workbench& bench, const TrainOptions& options)
{
    TrainingJob& training = bench.session.training();
    QObject::disconnect(&training, &TrainingJob::classesUnknown, nullptr, nullptr);
    QObject::connect(
        &training, &TrainingJob::classesUnknown, &bench.window,
        [&bench, options](const QStringList& names) {
            if (TrainOptions answered = options; askForRoles(bench.window, names, answered.truth.roles)) {
                startDetector(bench, answered);
            }
        },
        Qt::QueuedConnection);
    training.start(
        {.name = QFileInfo(options.run.out).completeBaseName(),
         .run = options.run,
         .work = [options](const JobControl& job, const TrainingHooks& hooks) { trainDetector(options, job, hooks); }});
    showPanel(bench, "Training");
}

void train(Workbench& bench)
{
    if (const auto options = askForDetector(bench)) {
        bench.session.finishEdits();
        startDetector(bench, *options);
    }
}

void pretrainEncoder(Workbench& bench)
{
    if (const auto options = askForAutoencoder(bench)) {
        bench.session.training().start({.name = QFileInfo(options->run.out).completeBaseName(),
                                        .isDetector = false,
                                        .run = options->run,
                                        .work = [own = *options](const JobControl& job, const TrainingHooks& hooks) {
                                            pretrain(own, job, hooks);
                                        }});
        showPanel(bench, "Training");
    }
}

void exportFeatures(Workbench& bench)
{
    const SlideDocument& document = *bench.views.document();
    EmbedOptions options{.inputs = {document.slide().path()},
                         .mpp = document.record().calibration.transform(&Mpp::mean)};
    FormDialog dialog(bench.window, "Export Features", "Export…");
    const ModelBox& encoder = dialog.add("&Encoder", new ModelBox(bench.session.shelf(), &ModelSummary::hasFeatures));
    QComboBox& pool = dialog.add("&Features", new QComboBox);
    pool.addItems({"The mean of the patch tokens", "The class token"});
    dialog.remember();
    options.out = dialog.ask() ? askWhereToSave(bench.window, "Export Features", currentFolder(bench) + "/features.h5",
                                                {"HDF5 (*.h5)"})
                               : QString();
    if (!options.out.isEmpty()) {
        const auto work = [options, source = encoder.path(),
                           pooling = static_cast<nn::Pool>(pool.currentIndex())](const JobControl& job) {
            embedSlide(Slide(options.inputs.front()), loadEncoder(source, {}, pooling), options, job);
        };
        bench.session.runJob("Embedding the slide", work, [&bench, out = options.out] {
            Q_EMIT bench.session.notice({.text = "The features are in " + out + '.'});
        });
    }
}

} // namespace

void addResearchMenu(Workbench& bench)
{
    QMenu& menu = *bench.window.menuBar()->addMenu("Research");
    Commands& commands = bench.commands;
    const auto isFree = [&] { return !bench.session.training().isUnfinished(); };
    QObject::connect(&bench.session.training(), &TrainingJob::changed, &commands, &Commands::refresh);
    for (const auto& [title, text] : {std::pair("Attention", "See &Attention"),
                                      {"Map", "t-SNE &Map"},
                                      {"Similar", "Search by E&xample"},
                                      {"Teach", "Tea&ch by Example"}}) {
        commands.add(
            menu, {.id = QString("open") + title, .text = text, .run = [&bench, title] { showPanel(bench, title); }});
    }
    const auto inspects = [&] { return bench.views.active().input().kind() == ToolKind::Inspect; };
    commands.add(menu,
                 {.id = "inspect",
                  .text = "P&oint at the Slide for These",
                  .run = [&bench, inspects] { bench.views.setTool(inspects() ? ToolKind::Move : ToolKind::Inspect); },
                  .isOn = inspects});
    menu.addSeparator();
    commands.add(menu,
                 {.id = "train", .text = "&Train a Detector…", .run = [&] { train(bench); }, .isEnabled = isFree});
    commands.add(menu, {.id = "evaluate", .text = "&Evaluate Detections…", .run = [&] {
                            bench.window.findChild<EvaluationPanel*>()->ask();
                        }});
    menu.addSeparator();
    commands.add(menu, {.id = "pretrain",
                        .text = "&Pretrain an Encoder…",
                        .run = [&] { pretrainEncoder(bench); },
                        .isEnabled = isFree});
    commands.add(
        menu, {.id = "probe", .text = "Fit a Pro&be…", .run = [&] { bench.window.findChild<ProbePanel*>()->ask(); }});
    commands.add(menu, {.id = "embed",
                        .text = "Export This Slide's &Features…",
                        .run = [&] { exportFeatures(bench); },
                        .isEnabled = bench.hasSlide});
}

} // namespace histolens
