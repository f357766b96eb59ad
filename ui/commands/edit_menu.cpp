#include "ui/commands/menus.h"
#include "ui/dialogs/shape_dialogs.h"

#include <QMenuBar>

namespace histolens {

namespace {

using Operation = std::function<Edit(const ShapeList&)>;

void applyToSelection(ShapeEditor& editor, const QString& title, const Operation& operation)
{
    editor.editSelected(
        title, [operation](const ShownShapes&, const ShapeList& selected) { return operation(selected); },
        [&editor](const Step& step) {
            // New parts join what is left of the selection.
            ShapeList selected = editor.selected();
            selected.append_range(step.after);
            editor.select(selected);
        });
}

void addHistory(Workbench& bench, QMenu& menu)
{
    const auto editor = [&bench]() -> ShapeEditor& { return bench.views.document()->shapes(); };
    // An edit that is still on its way can be undone too.
    QAction* undo = bench.commands.add(
        menu,
        {.id = "undo",
         .text = "&Undo",
         .key = {"Ctrl+Z"},
         .icon = "undo",
         .run = [=] { editor().undo(); },
         .isEnabled = [=, &bench] { return bench.hasSlide() && (editor().history().canUndo() || editor().isBusy()); }});
    QAction* redo = bench.commands.add(
        menu,
        {.id = "redo",
         .text = "&Redo",
         .key = {"Ctrl+Shift+Z"},
         .run = [=] { editor().redo(); },
         .isEnabled = [=, &bench] { return bench.hasSlide() && (editor().history().canRedo() || editor().isBusy()); }});
    QObject::connect(&menu, &QMenu::aboutToShow, &menu, [=, &bench] {
        undo->setText(("&Undo " + (bench.hasSlide() ? editor().history().undoText() : "")).trimmed());
        redo->setText(("&Redo " + (bench.hasSlide() ? editor().history().redoText() : "")).trimmed());
    });
    QObject::connect(&menu, &QMenu::aboutToHide, &menu, [=] {
        undo->setText("&Undo");
        redo->setText("&Redo");
    });
    bench.commands.add(menu, {.id = "versions",
                              .text = "Earlier &Versions…",
                              .run = [&] { restoreEarlierVersion(bench.window, *bench.views.document()); },
                              .isEnabled = bench.hasSlide});
}

} // namespace

void addEditMenu(Workbench& bench)
{
    QMenu& menu = *bench.window.menuBar()->addMenu("&Edit");
    const auto editor = [&bench]() -> ShapeEditor& { return bench.views.document()->shapes(); };
    const auto hasSelected = [=, &bench](std::size_t least) {
        return [=, &bench] {
            return bench.hasSlide() && bench.settings.shownOpacity(layers::annotations) > 0 &&
                   editor().selected().size() >= least;
        };
    };
    const auto anySelected = [=](bool (*test)(const Shape&)) {
        return [=] {
            return hasSelected(1)() &&
                   std::ranges::any_of(editor().selected(), [=](const ShapePtr& one) { return test(*one); });
        };
    };
    QList<QAction*> onSelection;
    const auto add = [&](Command command) { onSelection.append(bench.commands.add(menu, std::move(command))); };
    const auto addOperation = [&](Command command, const Operation& operation) {
        command.run = [=, title = QString(command.text).remove('&')] { applyToSelection(editor(), title, operation); };
        command.isEnabled = command.isEnabled ? command.isEnabled : hasSelected(1);
        add(std::move(command));
    };
    const auto addByDistance = [&](Command command, const QString& hint, double usualScreenPx,
                                   Edit (*operation)(const ShapeList&, double)) {
        command.run = [=, &bench, title = QString(command.text).remove('&').remove("…")] {
            const double usual = usualScreenPx / bench.views.active().camera().zoom;
            const auto distance =
                askDistance(bench.window, bench.views.document()->info(), title, hint, usual, operation == growShapes);
            if (distance && bench.hasSlide()) {
                applyToSelection(editor(), title, std::bind_back(operation, *distance));
            }
        };
        command.isEnabled = hasSelected(1);
        add(std::move(command));
    };
    const auto setting = [](bool Shape::* flag, bool value) {
        return [=](const ShapeList& shapes) { return changeShapes(shapes, [=](Shape& one) { one.*flag = value; }); };
    };

    addHistory(bench, menu);
    menu.addSeparator();
    const auto selectAll = [=, &bench] {
        bench.settings.reveal(layers::annotations);
        editor().select(editor().shown().all());
    };
    add({.id = "selectAll", .text = "Select &All", .key = {"Ctrl+A"}, .run = selectAll, .isEnabled = bench.hasSlide});
    add({.id = "properties",
         .text = "&Properties…",
         .key = {"F2"},
         .run = [&] { editProperties(bench.window, *bench.views.document()); },
         .isEnabled = hasSelected(1)});
    addOperation({.id = "delete", .text = "&Delete", .key = {"Del"}}, deleteShapes);
    addOperation(
        {.id = "lock", .text = "&Lock", .isEnabled = anySelected([](const Shape& one) { return !one.isLocked; })},
        setting(&Shape::isLocked, true));
    addOperation(
        {.id = "unlock", .text = "U&nlock", .isEnabled = anySelected([](const Shape& one) { return one.isLocked; })},
        setting(&Shape::isLocked, false));
    addOperation({.id = "accept",
                  .text = "A&ccept Model-made Shapes",
                  .key = {"Ctrl+Return"},
                  .isEnabled = anySelected([](const Shape& one) { return one.isModelMade; })},
                 setting(&Shape::isModelMade, false));
    const auto keep = [=] {
        editor().editSelected("Keep Version", [](const ShownShapes& shown, const ShapeList& kept) {
            return keepVersions(shown.shapes, kept);
        });
    };
    add({.id = "keepVersion", .text = "&Keep This Version", .run = keep, .isEnabled = anySelected([](const Shape& one) {
                                                                             return !one.dispute.isNull();
                                                                         })});
    onSelection.append(menu.addSeparator());
    addOperation({.id = "merge", .text = "&Merge", .key = {"Ctrl+M"}, .isEnabled = hasSelected(2)}, mergeShapes);
    addOperation({.id = "subtract", .text = "Su&btract", .key = {"Ctrl+Shift+M"}, .isEnabled = hasSelected(2)},
                 subtractShapes);
    addOperation({.id = "split", .text = "&Split"}, splitShapes);
    addOperation({.id = "fillHoles", .text = "Fill &Holes"}, fillHoles);
    addByDistance({.id = "grow", .text = "&Grow…"}, "A negative distance shrinks.", 10, growShapes);
    addByDistance({.id = "simplify", .text = "S&implify…"}, "No outline moves further than this.", 1.5, simplifyShapes);

    QObject::connect(&bench.views, &ViewGrid::menuWanted, &menu, [&bench, onSelection](const QPoint& place) {
        if (!bench.hasSlide()) {
            return;
        }
        bench.views.active().input().pickAt(place);
        bench.commands.refresh();
        auto* popup = new QMenu(&bench.window);
        popup->setAttribute(Qt::WA_DeleteOnClose);
        popup->addActions(onSelection);
        popup->popup(bench.views.active().mapToGlobal(place));
    });
}

} // namespace histolens
