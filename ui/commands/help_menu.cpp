#include "ui/commands/command_list.h"
#include "ui/commands/menus.h"

#include <QMenuBar>
#include <QMessageBox>

namespace histolens {

void addHelpMenu(Workbench& bench)
{
    QMenu& menu = *bench.window.menuBar()->addMenu("&Help");
    bench.commands.add(
        menu, {.id = "commands", .text = "&Commands and Keys…", .key = {"Ctrl+L"}, .icon = "search", .run = [&] {
                   (new CommandList(bench.commands, &bench.window))->open();
               }});
    const auto about = [&] {
        QMessageBox::about(&bench.window, "About Histolens",
                           "<h3>Histolens " HISTOLENS_VERSION
                           "</h3><p>A whole-slide viewer with a tumour heatmap. It is "
                           "for research use, and makes no diagnosis.</p><p>" +
                               bench.session.model()->scope.toHtmlEscaped() +
                               "</p><p>Free software under the GNU General Public License, version 3 or later.</p>");
    };
    bench.commands.add(menu, {.id = "about", .text = "&About Histolens", .run = about});
}

} // namespace histolens
