#include "ui/commands/menus.h"

#include <QMenuBar>

namespace histolens {

void addOverlaysMenu(Workbench& bench)
{
    QMenu& menu = *bench.window.menuBar()->addMenu("&Overlays");
    ViewSettings& settings = bench.settings;
    const QHash<QString, QKeySequence> keys{{layers::heatmap, {"C"}},
                                            {layers::contours, {"E"}},
                                            {layers::points, {"D"}},
                                            {layers::mask, {"T"}},
                                            {layers::annotations, {"A"}}};
    for (const Layer& layer : settings.layers()) {
        const auto isShown = [&settings, id = layer.id] {
            return settings.layer(id).isVisible && !settings.options().hidesAll;
        };
        bench.commands.add(menu, {.id = layer.id,
                                  .text = "Show " + layer.name,
                                  .key = keys.value(layer.id),
                                  .run = [&settings, id = layer.id, isShown] { settings.setVisible(id, !isShown()); },
                                  .isOn = isShown});
    }
    menu.addSeparator();
    using Options = ViewSettings::Options;
    const auto addSwitch = [&](bool Options::* option, Command command) {
        command.run = [&settings, option] { settings.set(option, !(settings.options().*option)); };
        command.isOn = [&settings, option] { return settings.options().*option; };
        bench.commands.add(menu, std::move(command));
    };
    addSwitch(&Options::hidesAll, {.id = "hideAll", .text = "&Hide All Overlays", .key = {"H"}, .icon = "hide"});
    addSwitch(&Options::outlineOnly, {.id = "outlineOnly", .text = "&Outlines Only", .key = {"F"}, .icon = "outline"});
    addSwitch(&Options::showsRaw, {.id = "raw", .text = "&Raw Scores, Not Smoothed", .key = {"S"}});
    addSwitch(&Options::fillsShapes, {.id = "fillShapes", .text = "&Fill Annotations", .key = {"Shift+F"}});
    addSwitch(&Options::showsNames, {.id = "names", .text = "Show &Names", .key = {"N"}});
}

} // namespace histolens
