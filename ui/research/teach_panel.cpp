#include "ui/research/teach_panel.h"

#include "core/geometry/figure.h"
#include "core/model/library.h"
#include "core/probe/head_fitting.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/look/gallery.h"
#include "ui/look/widgets.h"
#include "ui/research/tile_tint.h"
#include <QComboBox>
#include <QLineEdit>
#include <QPushButton>

namespace histolens {

TeachPanel::TeachPanel(Workbench& bench)
    : TilePanel(bench), m_class(new QComboBox), m_uncertain(new Gallery), m_save(new QPushButton("Save as a Model…"))
{
    m_class->setObjectName("markedClass");
    m_class->setAccessibleName("Class to mark");
    m_class->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_class->setToolTip("The Annotations panel adds classes");
    m_uncertain->setObjectName("uncertainTiles");
    QHBoxLayout* choice = row({new QLabel("A click marks a tile as")});
    choice->addWidget(m_class, 1);
    column().addLayout(choice);
    column().addWidget(headingLabel("Least certain, so best to mark next"));
    column().addWidget(m_uncertain, 1);
    column().addWidget(m_save);

    ClassBook& classes = bench.session.classes();
    const auto showClasses = [this, &classes] {
        const QString chosen = classes.current().isEmpty() ? m_class->currentText() : classes.current();
        m_class->clear();
        for (const ShapeClass& one : classes.list().all()) {
            m_class->addItem(one.name);
            m_class->setItemData(m_class->count() - 1, QColor(one.colour), Qt::DecorationRole);
        }
        m_class->setCurrentText(chosen);
    };
    showClasses();
    connect(&classes, &ClassBook::changed, this, showClasses);
    connect(m_class, &QComboBox::textActivated, &classes, &ClassBook::setCurrent);
    connect(m_uncertain, &Gallery::chosen, this,
            [&bench](const Roi& roi) { bench.opener.openAt(roi.path, roi.area.box(), 500); });
    connect(m_save, &QPushButton::clicked, this, &TeachPanel::save);
    connect(&bench.views, &ViewGrid::changed, this, &TeachPanel::refit);
}

void TeachPanel::useTiles()
{
    m_lesson = {};
    m_revision = -1;
    m_save->setEnabled(false);
    m_uncertain->showEntries({});
    refit();
}

void TeachPanel::inspect(Level0Point place)
{
    const int row = tiles() ? tileAt(place) : -1;
    if (row < 0 || m_class->currentText().isEmpty()) {
        return;
    }
    // A mark is an annotation, so it is stored and can be undone. Another click changes its class, or takes it away.
    const Shape mark{.geometry = tidied(tiles()->roiOf(row).area), .className = m_class->currentText()};
    bench().views.document()->shapes().edit("Mark Tile", [mark](const ShapeBook& book, const JobControl&) {
        ShapeList same = book.shapes().existing();
        std::erase_if(same, [&](const ShapePtr& shape) { return shape->geometry != mark.geometry; });
        if (same.empty()) {
            return Edit{mark};
        }
        return same.front()->className == mark.className ? deleteShapes(same) : classifyShapes(same, mark.className);
    });
}

void TeachPanel::refit()
{
    const SlideDocument* document = bench().views.document();
    if (!isShown() || !tiles() || !encoder() || document == nullptr ||
        document->key() != tiles()->sources.front().key ||
        std::exchange(m_revision, document->shapes().revision()) == m_revision) {
        return;
    }
    run("Fitting", [this, own = tiles(), model = encoder(), shapes = document->shapes().shapes()](const JobControl&) {
        return [this, lesson = teach(*own, *model, shapes.existing())] {
            m_lesson = lesson;
            showLesson();
        };
    });
}

void TeachPanel::showLesson()
{
    const QStringList& classes = m_lesson.head.classes;
    m_save->setEnabled(!classes.isEmpty());
    std::vector<Gallery::Entry> entries;
    entries.reserve(m_lesson.uncertain.size());
    for (const int row : m_lesson.uncertain) {
        entries.push_back({.roi = tiles()->roiOf(row), .caption = classes[m_lesson.classes[row]] + '?'});
    }
    m_uncertain->showEntries(std::move(entries));
    if (classes.isEmpty()) {
        setTint({});
        say("Mark a few tiles each of two or more classes. Annotations that have a class count too.");
        return;
    }
    Legend legend{.title = "Taught classes", .labels = classes};
    QStringList counts;
    for (const auto& [name, marks] : std::views::zip(classes, m_lesson.marks)) {
        legend.colours.append(bench().session.classes().list().colourOf(name));
        counts.append(name + ' ' + QString::number(marks));
    }
    setTint(tileTint(*tiles(), 0, [&](int row) { return legend.colours.at(m_lesson.classes[row]).rgb(); }, legend));
    say("Marked tiles: " + counts.join(", ") + '.');
}

void TeachPanel::save()
{
    const auto write = [head = m_lesson.head, model = encoder()](const QString& name, const JobControl&) {
        Model taught = joinHead(*model, head);
        const QString path = unusedLibraryPath(name);
        taught.name = QFileInfo(path).completeBaseName();
        taught.scope = "This classifier was taught " + taught.classes.join(", ") +
                       " on one slide, and its accuracy is not measured.";
        taught.provenance = {{"encoder", model->name}, {"encoder_sha256", model->sha256}, {"tiled", true}};
        saveModel(path, taught);
    };
    FormDialog dialog(*this, "Save as a Model", "Save");
    const QLineEdit& name = dialog.add("&Name", new QLineEdit("taught"));
    dialog.require(name);
    if (dialog.ask()) {
        bench().session.runJob(
            "Saving the model", std::bind_front(write, name.text().trimmed()), [&session = bench().session] {
                session.shelf().reload();
                Q_EMIT session.notice(
                    {.text = "The model is in the library, for the Models panel and for histolens detect --model."});
            });
    }
}

} // namespace histolens
