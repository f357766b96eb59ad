#include "core/render/magnification.h"
#include "ui/look/number_slider.h"
#include "ui/panels/panels.h"

#include <QtWidgets>

namespace histolens {
namespace {

QWidget* makeZoomBox(ViewGrid& views)
{
    auto* box = new QLineEdit;
    box->setObjectName("zoomBox");
    box->setAccessibleName("Zoom");
    box->setToolTip("Type a zoom, such as 20, 0.5 µm/px or 100% (Ctrl+/)");
    box->setAlignment(Qt::AlignCenter);
    box->setFixedWidth(box->fontMetrics().horizontalAdvance("0.25 µm/px") + 8);
    const auto show = [&views, box] {
        box->setEnabled(views.document() != nullptr);
        if (!box->hasFocus()) {
            box->setText(box->isEnabled() ? zoomText(views.document()->info(), views.active().camera().zoom) : "");
        }
    };
    QObject::connect(&views, &ViewGrid::moved, box, show);
    QObject::connect(&views, &ViewGrid::changed, box, show);
    QObject::connect(qApp, &QApplication::focusChanged, box, show);
    QObject::connect(box, &QLineEdit::returnPressed, box, [&views, box] {
        if (const auto zoom = parseZoom(views.document()->info(), box->text())) {
            views.setFocus();
            views.active().navigator().setZoom(*zoom);
        } else {
            box->selectAll();
            QToolTip::showText(
                box->mapToGlobal(box->rect().bottomLeft()),
                views.document()->info().mpp ? box->toolTip() : "This slide has no scale. Type a percentage.", box);
        }
    });
    return box;
}

QWidget* makeRotationBox(ViewGrid& views)
{
    auto* box = new NumberBox;
    box->setObjectName("rotationBox");
    box->setAccessibleName("Rotation");
    box->setToolTip("Rotation (Shift and the wheel)");
    box->setDecimals(0);
    box->setRange(-360, 360);
    box->setSuffix("°");
    box->setAlignment(Qt::AlignRight);
    QObject::connect(&views, &ViewGrid::moved, box, [&views, box] {
        const QSignalBlocker quiet(box);
        box->setEnabled(views.document() != nullptr);
        if (const double degrees = std::round(views.active().navigator().target().rotation) + 0.0;
            degrees != box->value()) {
            box->setValue(degrees);
        }
    });
    QObject::connect(box, &QDoubleSpinBox::valueChanged, box, [&views](double degrees) {
        Navigator& navigator = views.active().navigator();
        navigator.turn(degrees - navigator.target().rotation, Navigator::Motion::Glide);
    });
    return box;
}

QToolBar* makeBar(const QString& title)
{
    auto* bar = new QToolBar(title);
    bar->setObjectName(title);
    bar->setMovable(false);
    bar->setIconSize({20, 20});
    return bar;
}

void addCommands(QToolBar& bar, const Commands& commands, const QStringList& ids)
{
    for (const QString& id : ids) {
        id == "|" ? static_cast<void>(bar.addSeparator()) : bar.addAction(commands.action(id));
    }
}

} // namespace

QToolBar* makeToolBar(Workbench& bench)
{
    QToolBar* bar = makeBar("Tool Bar");
    const auto add = [&](const QStringList& ids) { addCommands(*bar, bench.commands, ids); };
    add({"open", "openFolder", "|", "undo", "|", "fit"});
    for (const int power : presetMagnifications) {
        add({QString("zoom%1").arg(power)});
    }
    bar->addWidget(makeZoomBox(bench.views));
    add({"|", "turnLeft"});
    bar->addWidget(makeRotationBox(bench.views));
    add({"turnRight", "flip", "|", "hideAll", "outlineOnly", "|", "views-1", "views-2", "views-4", "link", "|",
         "copyView", "commands"});
    return bar;
}

QToolBar* makeToolBox(Workbench& bench)
{
    QToolBar* bar = makeBar("Tools");
    addCommands(*bar, bench.commands,
                {"move", "ruler", "|", "rectangle", "box", "ellipse", "polygon", "freehand", "polyline", "line",
                 "arrow", "counter", "|", "brush", "eraser", "wand", "|", "include", "exclude"});
    return bar;
}

} // namespace histolens
