#include "core/base/text.h"
#include "ui/commands/menus.h"

#include <QDockWidget>
#include <QtWidgets>

namespace histolens {
namespace {

void setScale(Workbench& bench)
{
    const QPointer document = bench.views.document();
    const std::optional<Mpp> stated = document->slide().info().mpp;
    const QString prompt = "Micrometres per pixel, such as 0.25 for 40× or 0.5 for 20×.\n" +
                           (stated ? QString("Leave it empty for the file's %1.").arg(stated->mean(), 0, 'g', 4)
                                   : "The file states none.");
    const std::optional<Mpp> calibration = document->record().calibration;
    QString text = calibration ? QString::number(calibration->mean()) : QString();
    for (QString complaint;;
         complaint = QString("\nIt must be a number from %1 to %2.").arg(Mpp::least).arg(Mpp::most)) {
        bool isAccepted = false;
        text =
            QInputDialog::getText(&bench.window, "Set Scale", prompt + complaint, QLineEdit::Normal, text, &isAccepted)
                .trimmed();
        if (!isAccepted || !document) {
            return;
        }
        if (const double side = parseNumber(text).value_or(0);
            text.isEmpty() || (side >= Mpp::least && side <= Mpp::most)) {
            document->setCalibration(text.isEmpty() ? std::nullopt : std::optional(Mpp::square(side)));
            return;
        }
    }
}

} // namespace

void addToolsMenu(Workbench& bench)
{
    QMenu& menu = *bench.window.menuBar()->addMenu("&Tools");
    auto* tools = new QActionGroup(&menu);
    tools->setExclusionPolicy(QActionGroup::ExclusionPolicy::ExclusiveOptional);
    const auto addTool = [&](ToolKind kind, const QString& id, const QString& text, const QKeySequence& key) {
        const auto choose = [&bench, kind] {
            bench.views.setTool(kind);
            bench.views.setFocus();
            if (kind == ToolKind::Include || kind == ToolKind::Exclude) {
                bench.settings.setVisible(layers::mask, true);
            } else if (kind >= ToolKind::Rectangle) {
                bench.settings.reveal(layers::annotations);
                bench.window.findChild<QDockWidget*>("Annotations")->raise();
            }
        };
        tools->addAction(
            bench.commands.add(menu, {.id = id,
                                      .text = text,
                                      .key = key,
                                      .icon = id,
                                      .run = choose,
                                      .isEnabled = bench.hasSlide,
                                      .isOn = [&bench, kind] { return bench.views.active().input().kind() == kind; }}));
    };
    addTool(ToolKind::Move, "move", "&Move", {"M"});
    addTool(ToolKind::Ruler, "ruler", "R&uler", {"U"});
    menu.addSeparator();
    addTool(ToolKind::Rectangle, "rectangle", "&Rectangle", {"R"});
    addTool(ToolKind::Box, "box", "Fixed-si&ze Box", {"Shift+R"});
    addTool(ToolKind::Ellipse, "ellipse", "&Ellipse", {"O"});
    addTool(ToolKind::Polygon, "polygon", "&Polygon", {"P"});
    addTool(ToolKind::Freehand, "freehand", "&Freehand", {"G"});
    addTool(ToolKind::Polyline, "polyline", "Pol&yline", {"V"});
    addTool(ToolKind::Line, "line", "Li&ne", {"L"});
    addTool(ToolKind::Arrow, "arrow", "&Arrow", {"K"});
    addTool(ToolKind::Points, "counter", "P&oints", {"."});
    addTool(ToolKind::Brush, "brush", "&Brush", {"B"});
    addTool(ToolKind::Eraser, "eraser", "Eraser", {"Shift+B"});
    addTool(ToolKind::Wand, "wand", "&Wand", {"W"});
    menu.addSeparator();
    addTool(ToolKind::Include, "include", "&Include a Region in the Scan", {"I"});
    addTool(ToolKind::Exclude, "exclude", "E&xclude a Region from the Scan", {"X"});
    menu.addSeparator();
    bench.commands.add(
        menu, {.id = "removeRegion",
               .text = "Remove &Last Scan Region",
               .run = [&] { bench.views.document()->removeLastEdit(); },
               .isEnabled = [&] { return bench.hasSlide() && !bench.views.document()->record().edits.empty(); }});
    bench.commands.add(
        menu, {.id = "setScale", .text = "Set &Scale…", .run = [&] { setScale(bench); }, .isEnabled = bench.hasSlide});
}

} // namespace histolens
