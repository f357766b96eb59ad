#include "ui/look/number_slider.h"
#include "ui/look/widgets.h"
#include "ui/panels/panels.h"

#include <QtWidgets>

namespace histolens {

QWidget* makeDisplayPanel(Workbench& bench)
{
    auto* brightness = new NumberSlider("Brightness", {.low = -0.5, .high = 0.5});
    auto* contrast = new NumberSlider("Contrast", {.low = 0.5, .high = 2.5});
    auto* gamma = new NumberSlider("Gamma", {.low = 0.3, .high = 3});
    auto* stains = new QButtonGroup(brightness);
    auto* reset = new QPushButton("Reset");
    reset->setFocusPolicy(Qt::TabFocus);

    auto* panel = new QWidget;
    auto* layout = new QVBoxLayout(panel);
    for (NumberSlider* slider : {brightness, contrast, gamma}) {
        layout->addWidget(new QLabel(slider->objectName()));
        layout->addWidget(slider);
    }
    layout->addSpacing(6);
    for (int id = 0; const char* name : {"Both stains", "Haematoxylin alone", "Eosin alone"}) {
        auto* choice = new QRadioButton(name);
        stains->addButton(choice, id++);
        layout->addWidget(choice);
    }
    layout->addSpacing(6);
    layout->addWidget(reset);
    layout->addWidget(dimLabel("These change only what you see. The detector always reads the slide as it is stored."));
    layout->addStretch();

    ViewSettings& settings = bench.settings;
    const auto show = [=, &settings] {
        const DisplayAdjustment& adjustment = settings.adjustment();
        brightness->setValue(adjustment.brightness);
        contrast->setValue(adjustment.contrast);
        gamma->setValue(adjustment.gamma);
        stains->button(static_cast<int>(adjustment.stain))->setChecked(true);
        reset->setEnabled(adjustment != DisplayAdjustment());
    };
    const auto apply = [=, &settings] {
        settings.setAdjustment({.brightness = brightness->value(),
                                .contrast = contrast->value(),
                                .gamma = gamma->value(),
                                .stain = static_cast<DisplayAdjustment::Stain>(stains->checkedId())});
    };
    show();
    QObject::connect(&settings, &ViewSettings::changed, panel, show);
    for (const NumberSlider* slider : {brightness, contrast, gamma}) {
        QObject::connect(slider, &NumberSlider::edited, panel, apply);
    }
    QObject::connect(stains, &QButtonGroup::idClicked, panel, apply);
    QObject::connect(reset, &QPushButton::clicked, panel, [&settings] { settings.setAdjustment({}); });
    return panel;
}

} // namespace histolens
