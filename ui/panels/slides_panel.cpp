#include "ui/panels/panels.h"
#include "ui/panels/slide_list.h"

#include <QtWidgets>

namespace histolens {

QWidget* makeSlidesPanel(Workbench& bench)
{
    auto* panel = new QWidget;
    auto* source = new QComboBox;
    source->setAccessibleName("Slides to list");
    source->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    source->addItem("Recent slides");
    auto* list = new SlideList(bench);
    list->setObjectName("slideList");
    auto* layout = new QVBoxLayout(panel);
    layout->setContentsMargins(4, 4, 4, 4);
    layout->addWidget(source);
    layout->addWidget(list);
    panel->setFocusProxy(list);

    QObject::connect(source, &QComboBox::currentIndexChanged, list, [=](int index) {
        index == 0 ? list->slides().showRecent() : list->slides().showFiles(source->currentData().toStringList());
    });
    const auto dropFolder = [source] {
        source->setCurrentIndex(0);
        source->removeItem(1);
    };
    QObject::connect(&bench.session, &Session::workspaceChanged, source, dropFolder);
    QObject::connect(&bench.opener, &SlideOpener::listed, source, [=](const QString& title, const QStringList& paths) {
        dropFolder();
        source->addItem(title + QString(" (%1)").arg(paths.size()), paths);
        source->setCurrentIndex(1);
    });
    return panel;
}

} // namespace histolens
