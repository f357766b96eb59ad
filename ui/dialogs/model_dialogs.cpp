#include "ui/dialogs/model_dialogs.h"

#include "core/model/catalogue.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/look/optional_number_field.h"
#include "ui/look/path_field.h"
#include "ui/look/two_line_delegate.h"
#include "ui/look/widgets.h"
#include <QCheckBox>
#include <QComboBox>
#include <QListWidget>
#include <QPushButton>
#include <QSpinBox>

namespace histolens {

std::optional<ModelAddition> askWhatToAdd(QWidget& parent)
{
    FormDialog dialog(parent, "Add a Model", "Add");
    PathField& source = dialog.add("&Model", new PathField("A file, a folder, or a name on the hub",
                                                           "Models (*.safetensors *.pt *.pth *.bin *.ckpt *.json)"));
    const QLineEdit& name = dialog.add("&Name", new QLineEdit);
    dialog.add(dimLabel("Or choose one to download from the Hugging Face hub:"));
    QListWidget& suggested = dialog.add(new QListWidget);
    suggested.setItemDelegate(new TwoLineDelegate(&suggested, Qt::AccessibleDescriptionRole));
    suggested.setMinimumSize(40 * dialog.fontMetrics().height(), 17 * dialog.fontMetrics().height());
    for (const CatalogueEntry& entry : catalogue()) {
        (new QListWidgetItem(entry.name, &suggested))
            ->setData(Qt::AccessibleDescriptionRole, entry.description() + ". " + entry.scope);
    }
    QObject::connect(&suggested, &QListWidget::itemSelectionChanged, &source,
                     [&] { source.setText(suggested.currentItem()->text()); });
    dialog.require(source);
    return dialog.ask() ? std::optional(ModelAddition{.source = source.path(), .name = name.text()}) : std::nullopt;
}

bool answerQuestions(QWidget& parent, ModelQuestion::Topics topics, ModelAddition& addition)
{
    ModelSettings& settings = addition.settings;
    if (topics.testFlag(ModelQuestion::Trust)) {
        settings.trustsProgram =
            confirm(parent, "Run a Program?",
                    addition.source + " is a TorchScript program. It can do whatever you can on this computer. "
                                      "Add it only if you trust where it came from.",
                    "Trust and Add");
        return settings.trustsProgram;
    }
    FormDialog dialog(parent, "About This Model", "Add");
    dialog.add(plainLabel(
        "Its files leave this open. A wrong answer gives wrong scores, so take it from the model's description."));
    const auto numberFor = [&](ModelQuestion::Topic topic, const QString& label) {
        auto* field = topics.testFlag(topic) ? &dialog.add(label, new OptionalNumberField({})) : nullptr;
        if (field != nullptr) {
            dialog.require(*field);
        }
        return field;
    };
    std::vector<QComboBox*> channels;
    for (const auto& [label, usual] : {std::pair("&Mean", QStringList{"", "0.485 0.456 0.406", "0.5", "0"}),
                                       {"&Deviation", {"", "0.229 0.224 0.225", "0.5", "1"}}}) {
        if (topics.testFlag(ModelQuestion::Normalisation)) {
            QComboBox& box = *channels.emplace_back(&dialog.add(label, new QComboBox));
            box.setEditable(true);
            box.addItems(usual);
            box.lineEdit()->setPlaceholderText("Red, green and blue, for pixels of 0 to 1");
            dialog.require(*box.lineEdit());
        }
    }
    const OptionalNumberField* window = numberFor(ModelQuestion::Window, "&Input side in px");
    const OptionalNumberField* heads = numberFor(ModelQuestion::Heads, "Attention &heads");
    const auto whole = [](const OptionalNumberField* field, std::optional<int> known) {
        return field != nullptr ? field->value().transform([](double value) { return qRound(value); }) : known;
    };
    QLabel& problem = dialog.add(plainLabel());
    while (dialog.ask()) {
        try {
            settings.mean = channels.empty() ? settings.mean : parseChannels({channels[0]->currentText()});
            settings.deviation = channels.empty() ? settings.deviation : parseChannels({channels[1]->currentText()});
            settings.windowPx = whole(window, settings.windowPx);
            settings.heads = whole(heads, settings.heads);
            return true;
        } catch (const Error& error) {
            problem.setText(messageOf(error));
        }
    }
    return false;
}

std::optional<ModelAddition> askModelSettings(QWidget& parent, const ModelSummary& model)
{
    FormDialog dialog(parent, "Settings of " + model.name, "Save");
    const OptionalNumberField& scale =
        dialog.add("&Scale in µm/px", new OptionalNumberField("That of the pixels it was trained on", model.mpp));
    QLineEdit* names = nullptr;
    QComboBox* positive = nullptr;
    const auto classesTyped = [&] {
        QStringList classes = names->isModified() ? names->text().split(',') : model.classes;
        std::ranges::transform(classes, classes.begin(), [](const QString& name) { return name.trimmed(); });
        return classes;
    };
    const auto offerClasses = [&] {
        const QStringList classes = classesTyped();
        positive->clear();
        positive->addItems(QStringList{"None, so there are no candidates"} + classes);
        positive->setCurrentIndex(1 +
                                  findPositive(classes, classes.contains(model.positive) ? model.positive : QString()));
        dialog.okButton().setEnabled(classes.size() == model.classes.size());
    };
    if (!model.classes.isEmpty() && model.classes.size() <= Model::maxMappedClasses) {
        names = &dialog.add("&Classes, in order", new QLineEdit(model.classes.join(", ")));
        positive = &dialog.add("&Tumour class", new QComboBox);
        QObject::connect(names, &QLineEdit::textEdited, &dialog, offerClasses);
        offerClasses();
    }
    if (!dialog.ask()) {
        return std::nullopt;
    }
    return ModelAddition{.source = model.path,
                         .settings = {.mpp = scale.value(),
                                      .classes = names != nullptr ? classesTyped() : QStringList(),
                                      .positive = positive != nullptr && positive->currentIndex() > 0
                                                      ? positive->currentText()
                                                      : QString()}};
}

std::optional<ModelSettings> askScanDetail(QWidget& parent, const Model& model)
{
    FormDialog dialog(parent, "Scan Detail");
    QSpinBox& stride = dialog.add("&Stride", new QSpinBox);
    stride.setRange((model.windowPx + 31) / 32, model.windowPx);
    stride.setValue(model.stridePx);
    stride.setSuffix(" px");
    QCheckBox& turns = dialog.add("", new QCheckBox("Average &eight orientations"));
    turns.setChecked(model.orientations > 1);
    QLabel& cost = dialog.add(dimLabel());
    const auto showCost = [&] {
        cost.setText(
            QString("A score every %1 µm, at %2 times the work of windows side by side.")
                .arg(stride.value() * model.mpp, 0, 'f', 1)
                .arg(std::pow(1.0 * model.windowPx / stride.value(), 2) * (turns.isChecked() ? 8 : 1), 0, 'g', 4));
    };
    QObject::connect(&stride, &QSpinBox::valueChanged, &dialog, showCost);
    QObject::connect(&turns, &QCheckBox::toggled, &dialog, showCost);
    showCost();
    return dialog.ask()
               ? std::optional(ModelSettings{.stridePx = stride.value(), .orientations = turns.isChecked() ? 8 : 1})
               : std::nullopt;
}

} // namespace histolens
