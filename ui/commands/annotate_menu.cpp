#include "core/annotation/candidate_shapes.h"
#include "core/annotation/merge.h"
#include "core/base/text.h"
#include "ui/commands/menus.h"
#include "ui/dialogs/class_dialogs.h"
#include "ui/dialogs/form_dialog.h"
#include "ui/look/widgets.h"
#include "ui/session/preferences.h"

#include <QFileDialog>
#include <QLineEdit>
#include <QMenuBar>

namespace histolens {

namespace {

/// With a drawing tool the key is for the next shape, so it must not change the one that was just drawn.
void chooseClass(Workbench& bench, int key)
{
    ClassBook& classes = bench.session.classes();
    const auto found = std::ranges::find(classes.list().all(), key, &ShapeClass::key);
    if (key != 0 && found == classes.list().all().end()) {
        return;
    }
    classes.setCurrent(key == 0 ? QString() : found->name);
    bench.window.statusBar()->showMessage("Class: " + classLabel(classes.current()), 3000);
    if (bench.views.active().input().kind() == ToolKind::Move) {
        bench.commands.action("classify")->trigger();
    }
}

void classifySelected(Workbench& bench)
{
    bench.views.document()->shapes().editSelected(
        "Set Class", [name = bench.session.classes().current()](const ShownShapes&, const ShapeList& selected) {
            return classifyShapes(selected, name);
        });
}

void makeShapesOfHeatmap(Workbench& bench)
{
    SlideDocument& document = *bench.views.document();
    const QString tumour = ClassList::defaults().all().front().name;
    bench.settings.reveal(layers::annotations);
    bench.session.classes().setShown(tumour, true);
    document.shapes().edit(
        "Shapes from Heatmap",
        [tumour, candidates = document.scan().analysis().findings.candidates](const ShapeBook& book,
                                                                              const JobControl&) {
            return importEdit(book.shapes(), candidateShapes(candidates, tumour));
        },
        [&document](const Step& step) {
            document.shapes().select(step.after);
            Q_EMIT document.session().notice({.text = step.after.empty()
                                                          ? "These shapes are there already."
                                                          : "Made " + countText(std::ssize(step.after), "shape") +
                                                                ". Model-made shapes are dashed, and stay out of masks "
                                                                "and training until you accept them in the Edit menu.",
                                              .subject = &document});
        });
}

void importClasses(Workbench& bench)
{
    const QString path = QFileDialog::getOpenFileName(&bench.window, "Import Class List", {}, "Class lists (*.json)");
    if (path.isEmpty()) {
        return;
    }
    const auto read = std::make_shared<ClassList>();
    bench.session.runJob(
        "Reading the class list", [=](const JobControl&) { *read = readClassList(path); },
        [&bench, read] {
            bench.session.classes().change([read](ClassList& own) {
                for (const ShapeClass& one : read->all()) {
                    own.adopt(one.name);
                    own.put({.name = one.name,
                             .colour = one.colour,
                             .key = one.key != 0 ? one.key : own.find(one.name)->key});
                }
            });
        });
}

void exportClasses(Workbench& bench)
{
    if (const QString path =
            askWhereToSave(bench.window, "Export Class List", "classes.json", {"Class lists (*.json)"});
        !path.isEmpty()) {
        bench.session.runJob("Writing the class list", [path, list = bench.session.classes().list()](
                                                           const JobControl&) { writeClassList(path, list); });
    }
}

void setAuthor(Workbench& bench)
{
    FormDialog dialog(bench.window, "Your Name");
    const QLineEdit& name = dialog.add("&Name", new QLineEdit(preferences::author.get()));
    dialog.add(dimLabel("It is stored with what you draw and decide from now on, and goes into exports."));
    if (dialog.ask()) {
        preferences::author.set(name.text().simplified());
    }
}

} // namespace

void addAnnotateMenu(Workbench& bench)
{
    QMenu& menu = *bench.window.menuBar()->addMenu("&Annotate");
    Commands& commands = bench.commands;
    ClassBook& classes = bench.session.classes();
    const auto hasClass = [&classes] { return !classes.current().isEmpty(); };
    commands.add(menu, {.id = "classify",
                        .text = "&Give the Selection the Current Class",
                        .run = [&] { classifySelected(bench); },
                        .isEnabled = [&] { return bench.commands.action("properties")->isEnabled(); }});
    QMenu& byKey = *menu.addMenu("Class by &Key");
    for (int key = 0; key <= 9; ++key) {
        commands.add(byKey, {.id = QString("class%1").arg(key),
                             .text = key == 0 ? "No Class" : QString("Class %1").arg(key),
                             .key = {QString::number(key)},
                             .run = [&bench, key] { chooseClass(bench, key); }});
    }
    menu.addSeparator();
    commands.add(menu,
                 {.id = "newClass", .text = "&New Class…", .run = [&] { editClass(bench.window, bench.session, {}); }});
    commands.add(menu, {.id = "editClass",
                        .text = "&Edit Class…",
                        .run = [&] { editClass(bench.window, bench.session, QString(classes.current())); },
                        .isEnabled = hasClass});
    commands.add(menu, {.id = "removeClass",
                        .text = "&Remove Class…",
                        .run = [&] { removeClass(bench.window, bench.session, QString(classes.current())); },
                        .isEnabled = hasClass});
    commands.add(menu, {.id = "importClasses", .text = "&Import Class List…", .run = [&] { importClasses(bench); }});
    commands.add(menu, {.id = "exportClasses", .text = "E&xport Class List…", .run = [&] { exportClasses(bench); }});
    menu.addSeparator();
    commands.add(menu, {.id = "heatmapShapes",
                        .text = "Shapes from &Heatmap",
                        .run = [&] { makeShapesOfHeatmap(bench); },
                        .isEnabled =
                            [&] {
                                return bench.hasSlide() &&
                                       !bench.views.document()->scan().analysis().findings.candidates.empty();
                            }});
    commands.add(menu, {.id = "author", .text = "&Your Name…", .run = [&] { setAuthor(bench); }});
    QObject::connect(&classes, &ClassBook::changed, &commands, &Commands::refresh);
}

} // namespace histolens
