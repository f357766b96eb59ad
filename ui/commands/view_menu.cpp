#include "core/render/magnification.h"
#include "ui/commands/menus.h"
#include "ui/session/preferences.h"

#include <QtWidgets>

namespace histolens {
namespace {

using enum Navigator::Motion;

Navigator& navigatorOf(const Workbench& bench)
{
    return bench.views.active().navigator();
}

void addZoomCommands(Workbench& bench, QMenu& menu)
{
    const auto zoomBy = [&](double factor) {
        return [&bench, factor] { navigatorOf(bench).setZoom(navigatorOf(bench).target().zoom * factor); };
    };
    Commands& commands = bench.commands;
    commands.add(menu, {.id = "fit",
                        .text = "&Fit to Tissue",
                        .key = {"Ctrl+0"},
                        .icon = "fit",
                        .run = [&] { bench.views.active().fitTissue(Glide); },
                        .isEnabled = bench.hasSlide});
    commands.add(menu,
                 {.id = "zoomIn", .text = "Zoom &In", .key = {"+"}, .run = zoomBy(2), .isEnabled = bench.hasSlide});
    commands.add(menu,
                 {.id = "zoomOut", .text = "Zoom &Out", .key = {"-"}, .run = zoomBy(0.5), .isEnabled = bench.hasSlide});

    QMenu& presets = *menu.addMenu("&Magnification");
    const auto full = [&] {
        return bench.hasSlide() ? fullMagnification(bench.views.document()->info()) : std::nullopt;
    };
    for (int digit = 1; const int power : presetMagnifications) {
        commands.add(presets,
                     {.id = QString("zoom%1").arg(power),
                      .text = QString("%1×").arg(power),
                      .key = QString("Ctrl+%1").arg(digit++),
                      .run = [&bench, full, power] { navigatorOf(bench).setZoom(power / full().value_or(power)); },
                      .isEnabled = [full] { return full().has_value(); }});
    }
    commands.add(presets,
                 {.id = "typeZoom",
                  .text = "&Type a Zoom",
                  .key = {"Ctrl+/"},
                  .run = [&] { bench.window.findChild<QLineEdit*>("zoomBox")->setFocus(Qt::ShortcutFocusReason); },
                  .isEnabled = bench.hasSlide});
}

void addTurnCommands(Workbench& bench, QMenu& menu)
{
    const auto turnBy = [&](double degrees) { return [&bench, degrees] { navigatorOf(bench).turn(degrees, Glide); }; };
    Commands& commands = bench.commands;
    commands.add(menu, {.id = "turnLeft",
                        .text = "Rotate &Left",
                        .key = {"["},
                        .icon = "turn-left",
                        .run = turnBy(-15),
                        .isEnabled = bench.hasSlide});
    commands.add(menu, {.id = "turnRight",
                        .text = "Rotate &Right",
                        .key = {"]"},
                        .icon = "turn-right",
                        .run = turnBy(15),
                        .isEnabled = bench.hasSlide});
    commands.add(menu, {.id = "flip",
                        .text = "Fli&p",
                        .key = {"Shift+H"},
                        .icon = "flip",
                        .run = [&] { navigatorOf(bench).moveTo(navigatorOf(bench).target().mirrored(), AtOnce); },
                        .isEnabled = bench.hasSlide,
                        .isOn = [&] { return bench.hasSlide() && navigatorOf(bench).target().flipped; }});
    commands.add(menu, {.id = "upright",
                        .text = "Reset Rotation and Flip",
                        .key = {"Ctrl+Shift+R"},
                        .run =
                            [&] {
                                const Camera now = navigatorOf(bench).target();
                                navigatorOf(bench).moveTo({.centre = now.centre, .zoom = now.zoom},
                                                          now.flipped ? AtOnce : Glide);
                            },
                        .isEnabled = bench.hasSlide});
}

void addLayoutCommands(Workbench& bench, QMenu& menu)
{
    auto* layouts = new QActionGroup(&menu);
    const auto addLayout = [&](int count, const QString& text) {
        const QString id = QString("views-%1").arg(count);
        layouts->addAction(
            bench.commands.add(menu, {.id = id,
                                      .text = text,
                                      .key = QString("Alt+%1").arg(count),
                                      .icon = id,
                                      .run = [&bench, count] { bench.views.setCount(count); },
                                      .isEnabled = [&] { return !bench.views.isEmpty(); },
                                      .isOn = [&bench, count] { return bench.views.count() == count; }}));
    };
    addLayout(1, "O&ne View");
    addLayout(2, "&Two Views");
    addLayout(4, "Fo&ur Views");
    const auto hasSeveral = [&] { return bench.views.count() > 1; };
    bench.commands.add(menu, {.id = "link",
                              .text = "Lin&k Views",
                              .key = {"Ctrl+Alt+S"},
                              .icon = "link",
                              .run = [&] { bench.views.setLinked(!bench.views.isLinked()); },
                              .isEnabled = hasSeveral,
                              .isOn = [&] { return bench.views.isLinked(); }});
    bench.commands.add(menu,
                       {.id = "nextView", .text = "Go to the Slide, or the Ne&xt View", .key = {"F6"}, .run = [&] {
                            bench.views.activateNext();
                        }});
}

} // namespace

void addViewMenu(Workbench& bench)
{
    QMenu& menu = *bench.window.menuBar()->addMenu("&View");
    addZoomCommands(bench, menu);
    menu.addSeparator();
    addTurnCommands(bench, menu);
    menu.addSeparator();
    addLayoutCommands(bench, menu);
    menu.addSeparator();
    bench.views.setOverviewShown(preferences::showOverview.get());
    bench.commands.add(menu, {.id = "overview",
                              .text = "Show Over&view",
                              .run = [&] { bench.views.setOverviewShown(preferences::showOverview.toggle()); },
                              .isOn = [] { return preferences::showOverview.get(); }});
    bench.commands.add(menu, {.id = "animate",
                              .text = "&Animate Moves",
                              .run = [] { preferences::animate.toggle(); },
                              .isOn = [] { return preferences::animate.get(); }});
}

} // namespace histolens
