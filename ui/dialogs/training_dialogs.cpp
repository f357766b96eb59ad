#include "ui/dialogs/training_dialogs.h"

#include "core/base/files.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/look/optional_number_field.h"
#include "ui/look/path_field.h"
#include "ui/look/widgets.h"
#include "ui/panels/model_box.h"
#include <QCheckBox>
#include <QMainWindow>
#include <QPointer>
#include <QPushButton>
#include <QSpinBox>

namespace histolens {

namespace {

/// The name and the length of a run.
class RunFields {
public:
    RunFields(FormDialog& dialog, const QString& name, int steps)
        : m_steps(dialog.add("S&teps", new QSpinBox)), m_name(dialog.add("&Name", new QLineEdit(name)))
    {
        m_steps.setRange(1, 100'000'000);
        m_steps.setSingleStep(500);
        m_steps.setValue(steps);
        dialog.require(m_name);
    }

    /// Empty if the user would rather not overwrite a model.
    std::optional<RunOptions> options(QWidget& parent) const
    {
        const RunOptions run{.out = libraryFolder() + '/' + harmlessFileName(m_name.text().trimmed()) + ".safetensors",
                             .steps = m_steps.value(),
                             .resumes = true};
        const bool overwrites = QFile::exists(run.out) && !QFile::exists(run.checkpointPath());
        return !overwrites || confirm(parent, "Replace Model",
                                      "The library has a model named “" + m_name.text() + "”. Replace it?", "Replace")
                   ? std::optional(run)
                   : std::nullopt;
    }

private:
    QSpinBox& m_steps;
    QLineEdit& m_name;
};

QComboBox* choiceOf(const QStringList& items)
{
    auto* box = new QComboBox;
    box->addItems(items);
    return box;
}

void showRegions(Workbench& bench, FormDialog& dialog, const PretrainOptions& options)
{
    const auto sheet = std::make_shared<QImage>();
    const auto problem = std::make_shared<QString>();
    const auto work = [=](const JobControl& job) {
        try {
            *sheet = previewRegions(options, job);
        } catch (const Error& error) {
            *problem = messageOf(error);
        }
    };
    bench.session.runJob("Drawing regions", work, [=, parent = QPointer(&dialog)] {
        if (parent) {
            auto* shown = new QDialog(parent);
            shown->setWindowTitle("Regions");
            shown->setAttribute(Qt::WA_DeleteOnClose);
            QLabel* label = plainLabel(*problem);
            if (!sheet->isNull()) {
                label->setPixmap(QPixmap::fromImage(*sheet));
            }
            shown->setLayout(row({label}));
            shown->open();
        }
    });
}

} // namespace

std::optional<TrainOptions> askForDetector(Workbench& bench)
{
    enum Source : std::uint8_t { Own, Slides, Patches };
    FormDialog dialog(bench.window, "Train a Detector", "Train");
    QComboBox& source = dialog.add("&Learn from", choiceOf({"The annotations in this workspace", "A folder of slides",
                                                            "A folder of patches or exported ROIs"}));
    PathField& folder = dialog.add("&Folder", new PathField({}));
    PathField& annotations = dialog.add("&Annotations", new PathField("Among the slides", "Archives (*.zip)"));
    QComboBox& outlines = dialog.add(
        "&Outlines", choiceOf({"Not said (Camelyon16's names say it)", "Complete: all other tissue is normal",
                               "Partial: only what is outlined counts"}));
    const OptionalNumberField& scale =
        dialog.add("&Scale in µm/px", new OptionalNumberField("Only for files that state none"));
    const PathField& unlabelled = dialog.add("&Unlabelled", new PathField("More slides or images, if you have them"));
    const QComboBox& recipe =
        dialog.add("&Recipe", choiceOf({"Histolens: the fast invariant network", "Histolens: ResNet-18",
                                        "The paper's: ResNet-18", "The paper's: ResNet-34"}));
    const ModelBox& from = dialog.add(
        "Start fro&m", new ModelBox(
                           bench.session.shelf(),
                           [](const ModelSummary& one) { return one.architecture != "TorchScript"; }, "Nothing"));
    const QCheckBox& mines = dialog.add("", new QCheckBox("Dwell on &hard negatives and rejected candidates"));
    const RunFields fields(dialog, "my-detector", 4000);
    const auto follow = [&] {
        dialog.setShown(folder, source.currentIndex() != Own);
        dialog.setShown(annotations, source.currentIndex() == Slides);
        dialog.setShown(outlines, source.currentIndex() != Patches);
    };
    dialog.require(folder);
    dialog.remember();
    QObject::connect(&source, &QComboBox::currentIndexChanged, &dialog, follow);
    follow();
    const std::optional<RunOptions> run = dialog.ask() ? fields.options(bench.window) : std::nullopt;
    if (!run) {
        return std::nullopt;
    }
    TrainOptions options{.run = *run,
                         .mpp = scale.value(),
                         .from = from.path(),
                         .followsPaper = recipe.currentIndex() >= 2,
                         .mines = mines.isChecked()};
    if (source.currentIndex() == Patches) {
        options.patches = folder.path();
    } else {
        options.truth = {.slides = source.currentIndex() == Slides ? folder.path() : QString(),
                         .annotations = source.currentIndex() == Slides ? annotations.path() : QString(),
                         .workspace = bench.session.workspace().folder()};
        options.hasCompleteOutlines =
            outlines.currentIndex() == 0 ? std::nullopt : std::optional(outlines.currentIndex() == 1);
    }
    options.unlabelled = unlabelled.path().isEmpty() ? QStringList() : QStringList{unlabelled.path()};
    if (options.from.isEmpty()) {
        using enum Architecture;
        options.architecture = std::array{Invariant, ResNet18, ResNet18, ResNet34}.at(recipe.currentIndex());
    }
    return options;
}

std::optional<PretrainOptions> askForAutoencoder(Workbench& bench)
{
    FormDialog dialog(bench.window, "Pretrain an Encoder", "Pretrain");
    PathField& inputs = dialog.add("&Slides or images", new PathField({}, "Slides (*.svs *.tif *.tiff *.ndpi *.mrxs)"));
    const OptionalNumberField& scale =
        dialog.add("S&cale in µm/px", new OptionalNumberField("Only for files that state none"));
    const PathField& rois =
        dialog.add("Sizes &like the ROIs in", new PathField("A folder of annotated ROIs, if you have one"));
    const OptionalNumberField& side =
        dialog.add("Or a mean s&ide in px", new OptionalNumberField("One window at 0.5 µm/px"));
    const OptionalNumberField& variation =
        dialog.add("Least &variation", new OptionalNumberField({}, RegionExamples::Options().leastVariation));
    QPushButton& preview = dialog.add("", new QPushButton("&Preview the Regions"));
    preview.setAutoDefault(false);
    const QComboBox& preset = dialog.add("Si&ze", choiceOf({"ViT-S/16, the paper's: it needs a GPU", "Tiny: hours",
                                                            "Micro, as the bundled one: minutes"}));
    const ModelBox& from =
        dialog.add("Or go on fro&m", new ModelBox(bench.session.shelf(), &ModelSummary::isVit, "Nothing"));
    const RunFields fields(dialog, "my-encoder", 2000);
    const auto options = [&](const RunOptions& run) {
        return PretrainOptions{
            .run = run,
            .inputs = {inputs.path()},
            .mpp = scale.value(),
            .rois = rois.path(),
            .side = side.value().transform([](double px) { return std::max(px, 16.0); }),
            .leastVariation = variation.value(),
            .preset = from.path().isEmpty() ? std::optional(static_cast<Preset>(preset.currentIndex())) : std::nullopt,
            .from = from.path()};
    };
    QObject::connect(&preview, &QPushButton::clicked, &dialog, [&] { showRegions(bench, dialog, options({})); });
    dialog.require(inputs);
    dialog.remember();
    return (dialog.ask() ? fields.options(bench.window) : std::nullopt).transform(options);
}

bool askForRoles(QWidget& parent, const QStringList& classes, ClassRoles& roles)
{
    constexpr int mostAtOnce = 12;
    FormDialog dialog(parent, "What Do These Classes Mean?");
    std::vector<QComboBox*> boxes;
    for (const QString& name : classes | std::views::take(mostAtOnce)) {
        QComboBox* box = boxes.emplace_back(choiceOf({"Tumour", "Normal", "Nothing: ignore these areas"}));
        box->setCurrentIndex(static_cast<int>(Role::Ignore));
        dialog.add(QString(name).replace('&', "&&").replace('<', "‹"), box);
    }
    if (!dialog.ask()) {
        return false;
    }
    for (const auto& [name, box] : std::views::zip(classes, boxes)) {
        roles.insert(name, static_cast<Role>(box->currentIndex()));
    }
    return true;
}

} // namespace histolens
