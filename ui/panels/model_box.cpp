#include "ui/panels/model_box.h"

#include "core/model/catalogue.h"
#include "ui/commands/model_actions.h"
#include <QPointer>
#include <QPushButton>

namespace histolens {

ModelBox::ModelBox(ModelShelf& shelf, Filter accepts, QString none)
    : m_accepts(std::move(accepts)), m_none(std::move(none))
{
    setSizeAdjustPolicy(AdjustToMinimumContentsLengthWithIcon);
    setMinimumContentsLength(12);
    fill(shelf);
    connect(&shelf, &ModelShelf::changed, this, [this, &shelf] { fill(shelf); });
}

void ModelBox::fill(const ModelShelf& shelf)
{
    const QString earlier = path();
    {
        const QSignalBlocker quiet(this);
        clear();
        if (!m_none.isEmpty()) {
            addItem(m_none);
        }
        for (const ModelSummary& model : shelf.models() | std::views::filter(m_accepts)) {
            addItem(model.name, model.path);
            setItemData(count() - 1, model.description(), Qt::ToolTipRole);
        }
        setCurrentIndex(std::max(0, findData(earlier)));
    }
    if (path() != earlier) {
        Q_EMIT currentIndexChanged(currentIndex());
    }
}

QWidget* makeEncoderOffer(Workbench& bench, ModelBox& box)
{
    const CatalogueEntry entry = catalogueEntry(suggestedEncoder);
    auto* button = new QPushButton(QString("Download a Stronger Encoder (%1 MB)").arg(entry.megabytes));
    button->setAutoDefault(false);
    button->setToolTip("The bundled one has seen little. This is " + entry.name + ", from the Hugging Face hub.");
    ModelShelf& shelf = bench.session.shelf();
    const auto follow = [=, &shelf, &box] {
        const auto found = std::ranges::find(shelf.models(), entry.name, &ModelSummary::source);
        if (found != shelf.models().end()) {
            button->hide();
            box.setCurrentIndex(button->property("wasUsed").toBool() ? box.findData(found->path) : box.currentIndex());
            button->setProperty("wasUsed", false);
        }
    };
    follow();
    QObject::connect(&shelf, &ModelShelf::changed, button, follow);
    QObject::connect(button, &QPushButton::clicked, button, [=, &bench] {
        button->setProperty("wasUsed", true);
        addToLibrary(bench, {.source = entry.name});
    });
    return button;
}

} // namespace histolens
