#include "ui/look/widgets.h"
#include "ui/panels/panels.h"
#include "ui/panels/slide_list.h"

#include <QtWidgets>

namespace histolens {

QWidget* makeWelcomePage(Workbench& bench)
{
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/icons/histolens.svg").pixmap({56, 56}, bench.window.devicePixelRatioF()));
    QLabel* title = headingLabel("Histolens", 2.2);
    QHBoxLayout* heading = row({logo, title, nullptr});
    heading->setSpacing(14);

    const Commands& commands = bench.commands;
    QPushButton* open = mainButtonFor(commands.action("open"), "Open Slide…");
    QPushButton* folder = buttonFor(commands.action("openFolder"), "Open Folder…");
    QPushButton* demo = buttonFor(commands.action("demo"), "Try the Demo");
    for (QPushButton* button : {folder, demo}) {
        button->setMinimumSize(button->sizeHint().width() + 16, open->sizeHint().height());
    }
    auto* recent = new SlideList(bench);
    recent->setMaximumHeight(300);

    auto* column = new QWidget;
    column->setMaximumWidth(520);
    auto* layout = new QVBoxLayout(column);
    layout->setSpacing(10);
    layout->addStretch();
    layout->addLayout(heading);
    layout->addWidget(
        plainLabel("Browse whole slides under a live tumour heatmap. Drop a slide or a folder here to open it."));
    layout->addLayout(row({open, folder, demo, nullptr}));
    layout->addSpacing(8);
    layout->addWidget(headingLabel("Recent slides"));
    layout->addWidget(recent, 4);
    layout->addWidget(dimLabel(("For research use. " + bench.session.model()->scope).trimmed()));
    layout->addStretch();

    auto* page = new QWidget;
    page->setObjectName("welcome");
    auto* centred = new QHBoxLayout(page);
    centred->addWidget(column);
    page->setFocusProxy(open);
    return page;
}

} // namespace histolens
