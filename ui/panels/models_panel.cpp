#include "ui/commands/model_actions.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/dialogs/model_dialogs.h"
#include "ui/look/two_line_delegate.h"
#include "ui/look/widgets.h"
#include "ui/panels/panels.h"
#include <QListWidget>
#include <QPushButton>

namespace histolens {

namespace {

class ModelsPanel : public QWidget {
public:
    explicit ModelsPanel(Workbench& bench) : m_bench(bench)
    {
        m_list->setObjectName("models");
        m_list->setAccessibleName("Models");
        m_list->setItemDelegate(new TwoLineDelegate(m_list, Qt::AccessibleDescriptionRole));
        m_list->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        auto* layout = new QVBoxLayout(this);
        layout->addWidget(m_list, 1);
        layout->addWidget(m_hint);
        layout->addLayout(row({m_use, m_compare}));
        layout->addLayout(row({buttonFor(bench.commands.action("addModel"), "Add…"), m_settings, m_remove}));
        setFocusProxy(m_list);

        const auto onChosen = [this](QPushButton* button, const std::function<void(const ModelSummary&)>& action) {
            connect(button, &QPushButton::clicked, this, [this, action] { action(chosen()); });
        };
        onChosen(m_use, [&bench](const ModelSummary& model) { useModel(bench, model, ModelUse::Scan); });
        onChosen(m_compare, [&bench](const ModelSummary& model) { useModel(bench, model, ModelUse::Compare); });
        onChosen(m_settings, [this](const ModelSummary& model) { changeSettings(model); });
        onChosen(m_remove, [this](const ModelSummary& model) { remove(model); });
        connect(m_list, &QListWidget::itemActivated, m_use, &QPushButton::click);
        connect(m_list, &QListWidget::currentRowChanged, this, &ModelsPanel::refresh);
        connect(&bench.views, &ViewGrid::documentChanged, this, &ModelsPanel::refresh);
        connect(&bench.session.shelf(), &ModelShelf::changed, this, &ModelsPanel::fill);
        connect(&bench.session, &Session::modelChanged, this, &ModelsPanel::fill);
        fill();
    }

protected:
    void showEvent(QShowEvent* /*event*/) override { m_bench.session.shelf().reload(); }

private:
    ModelSummary chosen() const
    {
        return m_list->currentRow() < 0 ? ModelSummary() : m_models.at(m_list->currentRow());
    }

    void fill()
    {
        QString current = chosen().path;
        const std::vector<ModelSummary> earlier = m_models;
        m_list->clear();
        m_models = m_bench.session.shelf().models();
        for (const ModelSummary& model : m_models) {
            auto* item = new QListWidgetItem(
                model.name + (model.path == m_bench.session.model()->path ? "  ·  in use" : ""), m_list);
            item->setData(Qt::AccessibleDescriptionRole, model.description());
            current = earlier.empty() || std::ranges::contains(earlier, model.path, &ModelSummary::path) ? current
                                                                                                         : model.path;
        }
        const auto position = std::ranges::find(m_models, current, &ModelSummary::path);
        m_list->setCurrentRow(position == m_models.end() ? 0 : static_cast<int>(position - m_models.begin()));
        refresh();
    }

    void refresh()
    {
        const ModelSummary model = chosen();
        const bool scans = !model.classes.isEmpty() && model.classes.size() <= Model::maxMappedClasses;
        const bool isOwn = !model.path.isEmpty() && !model.path.startsWith(':');
        m_use->setText(m_bench.hasSlide() ? "Scan with It" : "Use It");
        m_use->setEnabled(scans);
        m_compare->setEnabled(scans && m_bench.hasSlide());
        m_settings->setEnabled(isOwn && !model.architecture.isEmpty());
        m_remove->setEnabled(isOwn);
        m_hint->setText(scans ? "Classes: " + model.classes.join(", ") + '.'
                              : "It gives features, for the commands of the Research menu.");
        m_hint->setVisible(!model.architecture.isEmpty());
    }

    void changeSettings(const ModelSummary& model)
    {
        if (const auto changed = askModelSettings(*this, model)) {
            addToLibrary(m_bench, *changed, [&bench = m_bench](const ModelSummary& added) {
                if (added.path == bench.session.model()->path) {
                    useModel(bench, added, ModelUse::Choose);
                }
            });
        }
    }

    void remove(const ModelSummary& model)
    {
        if (confirm(*this, "Remove Model",
                    "Delete “" + model.name + "” from the library? A model that you trained here has no other copy.",
                    "Delete")) {
            m_bench.session.runJob(
                "Removing " + model.name, [name = model.name](const JobControl&) { removeModel(name); },
                [&session = m_bench.session] { session.shelf().reload(); });
        }
    }

    Workbench& m_bench;
    std::vector<ModelSummary> m_models;
    QListWidget* m_list = new QListWidget;
    QLabel* m_hint = dimLabel();
    QPushButton* m_use = new QPushButton;
    QPushButton* m_compare = new QPushButton("Compare Side by Side");
    QPushButton* m_settings = new QPushButton("Settings…");
    QPushButton* m_remove = new QPushButton("Remove…");
};

} // namespace

QWidget* makeModelsPanel(Workbench& bench)
{
    return new ModelsPanel(bench);
}

} // namespace histolens
