#include "ui/look/number_slider.h"
#include "ui/look/widgets.h"
#include "ui/panels/panels.h"

#include <QtWidgets>

namespace histolens {
namespace {

QLayout* makeLayerList(Workbench& bench)
{
    auto* grid = new QGridLayout;
    ViewSettings& settings = bench.settings;
    for (const Layer& layer : settings.layers()) {
        auto* opacity = new QSlider(Qt::Horizontal);
        opacity->setRange(0, 100);
        opacity->setSingleStep(5);
        opacity->setFocusPolicy(Qt::TabFocus);
        opacity->setAccessibleName(layer.name + " opacity");
        opacity->setToolTip(layer.id == layers::heatmap ? "Opacity (Ctrl and the wheel)" : "Opacity");
        const int line = grid->count() / 2;
        grid->addWidget(checkBoxFor(bench.commands.action(layer.id), layer.name), line, 0);
        grid->addWidget(opacity, line, 1);
        const auto show = [&settings, opacity, id = layer.id] {
            const QSignalBlocker quiet(opacity);
            opacity->setValue(qRound(100 * settings.layer(id).opacity));
        };
        show();
        QObject::connect(&settings, &ViewSettings::changed, opacity, show);
        QObject::connect(opacity, &QSlider::valueChanged, &settings,
                         [&settings, id = layer.id](int percent) { settings.setOpacity(id, percent / 100.0); });
    }
    return grid;
}

QLayout* makeColourChoice(ViewSettings& settings)
{
    auto* colours = new QComboBox;
    colours->addItems({"Viridis", "Cividis"});
    colours->setAccessibleName("Colours");
    colours->setToolTip("Both are safe for colour-blind readers");
    colours->setCurrentIndex(static_cast<int>(settings.options().colours));
    QObject::connect(colours, &QComboBox::currentIndexChanged, &settings, [&settings](int index) {
        settings.set(&ViewSettings::Options::colours, static_cast<ColourMap>(index));
    });
    return row({new QLabel("Colours"), colours});
}

/// Hidden unless the active view's model maps several classes.
QWidget* makeClassChoice(Workbench& bench)
{
    auto* box = new QComboBox;
    box->setObjectName("shownClass");
    box->setAccessibleName("Map to show");
    box->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    box->hide();
    const auto show = [box, &bench] {
        const Model& model = bench.hasSlide() ? bench.views.active().scan().model() : *bench.session.model();
        box->setVisible(bench.hasSlide() && model.mappedClasses().size() > 1 &&
                        model.classes.size() <= Model::maxMappedClasses);
        if (box->isHidden()) {
            return;
        }
        if (box->property("classes") != model.classes) {
            box->setProperty("classes", model.classes);
            box->clear();
            box->addItem("Map of the likeliest classes");
            std::ranges::for_each(model.classes,
                                  [&](const QString& name) { box->addItem("Heatmap of " + name, name); });
        }
        const ScanOverlay overlay = bench.views.active().overlay();
        box->setCurrentIndex(overlay.showsClassMap() ? 0 : box->findData(overlay.className()));
    };
    QObject::connect(&bench.views, &ViewGrid::changed, box, show);
    QObject::connect(box, &QComboBox::activated, box, [box, &bench](int index) {
        bench.settings.set(&ViewSettings::Options::shownClass, box->itemData(index).toString());
        bench.settings.set(&ViewSettings::Options::showsClassMap, index == 0);
    });
    return box;
}

QWidget* makeFindingControls(Workbench& bench)
{
    auto* threshold =
        new NumberSlider("Threshold", {.low = OperatingPoint::leastThreshold, .high = OperatingPoint::mostThreshold});
    threshold->setToolTip("Lower scores are clear, and give no candidate or point");
    auto* radius =
        new NumberSlider("NMS radius", {.low = leastNmsRadiusUm, .high = maxNmsRadiusUm, .step = 10, .suffix = " µm"});
    radius->setToolTip("The least distance between two points");
    auto* reset = new QPushButton("Use the Model's Settings");
    reset->setFocusPolicy(Qt::TabFocus);

    auto* controls = new QWidget;
    auto* layout = new QVBoxLayout(controls);
    layout->setContentsMargins({});
    for (NumberSlider* slider : {threshold, radius}) {
        layout->addWidget(new QLabel(slider->objectName()));
        layout->addWidget(slider);
    }
    layout->addWidget(reset);

    const auto defaults = [&bench] { return FindingSettings{.operatingPoint = bench.session.model()->operatingPoint}; };
    ViewGrid& views = bench.views;
    const auto show = [=, &views] {
        const FindingSettings settings = views.document() != nullptr ? views.document()->findingSettings() : defaults();
        controls->setEnabled(views.document() != nullptr && !views.document()->keepsScan());
        threshold->setValue(settings.operatingPoint.threshold);
        radius->setValue(settings.nmsRadiusUm);
        reset->setEnabled(settings != defaults());
    };
    const auto apply = [=, &views] {
        FindingSettings settings = defaults();
        settings.operatingPoint.threshold = threshold->value();
        settings.nmsRadiusUm = radius->value();
        views.document()->setFindingSettings(settings);
    };
    show();
    QObject::connect(&views, &ViewGrid::changed, controls, show);
    QObject::connect(threshold, &NumberSlider::edited, controls, apply);
    QObject::connect(radius, &NumberSlider::edited, controls, apply);
    QObject::connect(reset, &QPushButton::clicked, controls,
                     [&views, defaults] { views.document()->setFindingSettings(defaults()); });
    return controls;
}

} // namespace

QWidget* makeLayersPanel(Workbench& bench)
{
    const Commands& commands = bench.commands;
    auto* panel = new QWidget;
    auto* layout = new QVBoxLayout(panel);
    layout->addWidget(makeClassChoice(bench));
    layout->addLayout(makeLayerList(bench));
    layout->addSpacing(6);
    layout->addWidget(checkBoxFor(commands.action("fillShapes"), "Fill annotations"));
    layout->addWidget(checkBoxFor(commands.action("outlineOnly"), "Outlines only"));
    layout->addWidget(checkBoxFor(commands.action("raw"), "Raw scores, not smoothed"));
    layout->addLayout(makeColourChoice(bench.settings));
    layout->addSpacing(6);
    layout->addWidget(headingLabel("Findings on this slide"));
    layout->addWidget(makeFindingControls(bench));
    layout->addSpacing(6);
    layout->addWidget(headingLabel("Scanned area"));
    layout->addWidget(dimLabel("Draw around tissue that the mask missed, or around ink."));
    layout->addLayout(
        row({buttonFor(commands.action("include"), "Include"), buttonFor(commands.action("exclude"), "Exclude")}));
    layout->addWidget(buttonFor(commands.action("removeRegion"), "Remove Last Region"));
    layout->addStretch();
    return panel;
}

} // namespace histolens
