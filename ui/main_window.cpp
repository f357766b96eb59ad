#include "ui/main_window.h"

#include "core/annotation/annotation_file.h"
#include "core/workspace/workspace_list.h"
#include "ui/commands/menus.h"
#include "ui/look/theme.h"
#include "ui/panels/panels.h"
#include "ui/session/preferences.h"

#include "ui/commands/model_actions.h"
#include "ui/panels/evaluation_panel.h"
#include "ui/panels/probe_panel.h"
#include "ui/research/attention_panel.h"
#include "ui/research/map_panel.h"
#include "ui/research/similar_panel.h"
#include "ui/research/teach_panel.h"
#include <QtWidgets>

namespace histolens {
namespace {

QWidget* stacked(QWidget* top, QWidget* rest)
{
    auto* column = new QWidget;
    auto* layout = new QVBoxLayout(column);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(top);
    layout->addWidget(rest, 1);
    column->setFocusProxy(rest);
    return column;
}

QStringList localFiles(const QMimeData& dropped)
{
    QStringList paths;
    for (const QUrl& url : dropped.urls()) {
        if (url.isLocalFile()) {
            paths.append(url.toLocalFile());
        }
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(Session& session)
    : m_views(new ViewGrid(session, m_settings, this)), m_opener(session, *m_views), m_bench{.window = *this,
                                                                                             .session = session,
                                                                                             .settings = m_settings,
                                                                                             .views = *m_views,
                                                                                             .opener = m_opener,
                                                                                             .commands = m_commands},
      m_pages(new QStackedWidget)
{
    setWindowIcon(QIcon(":/icons/histolens.svg"));
    setAcceptDrops(true);
    for (const auto addMenu : {addFileMenu, addEditMenu, addViewMenu, addToolsMenu, addAnnotateMenu, addScanMenu,
                               addReviewMenu, addCaseMenu, addResearchMenu, addOverlaysMenu, addWorkspaceMenu}) {
        addMenu(m_bench);
    }
    addWindowMenu();
    addHelpMenu(m_bench);
    addToolBar(makeToolBar(m_bench));
    addToolBar(Qt::LeftToolBarArea, makeToolBox(m_bench));
    statusBar()->addPermanentWidget(makeStatusLine(m_bench));
    m_pages->addWidget(makeWelcomePage(m_bench));
    m_pages->addWidget(stacked(makeScanBar(m_bench), m_views));
    setCentralWidget(stacked(makeBanner(m_bench), m_pages));

    resize(QSize(1500, 940).boundedTo(screen()->availableSize() - QSize(16, 48)));
    restoreGeometry(preferences::windowGeometry.get());
    arrangePanels();
    restoreState(preferences::windowState.get());

    connect(m_views, &ViewGrid::changed, this, &MainWindow::refresh);
    connect(&session, &Session::workspaceChanged, this, &MainWindow::refresh);
    connect(&m_settings, &ViewSettings::changed, &m_commands, &Commands::refresh);
    connect(&m_opener, &SlideOpener::opened, m_views, qOverload<>(&QWidget::setFocus));
    connect(&session, &Session::notice, this, [this] { showPage(!m_views->isEmpty()); });
    Q_EMIT m_views->moved();
    refresh();
}

MainWindow::~MainWindow()
{
    // Panels and views refer to members, which go before Qt would delete the children.
    m_bench.session.disconnect(this);
    m_views->blockSignals(true);
    qDeleteAll(findChildren<QToolBar*>());
    qDeleteAll(findChildren<QDockWidget*>());
    delete statusBar();
    delete takeCentralWidget();
}

void MainWindow::addWindowMenu()
{
    QMenu& menu = *menuBar()->addMenu("&Window");
    addPanel(menu, "Slides", {"Shift+A"}, makeSlidesPanel(m_bench));
    addPanel(menu, "Annotations", {"Shift+N"}, makeAnnotationsPanel(m_bench));
    addPanel(menu, "Cases", {"Shift+W"}, makeCasesPanel(m_bench));
    addPanel(menu, "Review", {"Shift+G"}, makeReviewPanel(m_bench));
    addPanel(menu, "Layers", {"Shift+L"}, makeLayersPanel(m_bench));
    addPanel(menu, "Display", {"Shift+C"}, makeDisplayPanel(m_bench));
    addPanel(menu, "Info", {"Shift+P"}, makePropertiesPanel(m_bench));
    addPanel(menu, "Jobs", {"Ctrl+J"}, makeJobsPanel(m_bench));
    menu.addSeparator();
    for (const auto& [title, panel] :
         std::initializer_list<std::pair<const char*, QWidget*>>{{"Models", makeModelsPanel(m_bench)},
                                                                 {"Training", makeTrainingPanel(m_bench)},
                                                                 {"Evaluation", new EvaluationPanel(m_bench)},
                                                                 {"Probe", new ProbePanel(m_bench)}}) {
        addPanel(menu, title, {}, panel).setProperty("isWide", true);
    }
    for (const auto& [title, panel] :
         std::initializer_list<std::pair<const char*, EncoderPanel*>>{{"Attention", new AttentionPanel(m_bench)},
                                                                      {"Map", new MapPanel(m_bench)},
                                                                      {"Similar", new SimilarPanel(m_bench)},
                                                                      {"Teach", new TeachPanel(m_bench)}}) {
        QDockWidget& dock = addPanel(menu, title, {}, panel);
        dock.setProperty("isWide", true);

        connect(&dock, &QDockWidget::visibilityChanged, panel, &EncoderPanel::setShown, Qt::QueuedConnection);
    }
    menu.addSeparator();
    m_commands.add(menu, {.id = "resetPanels",
                          .text = "&Reset Panels",
                          .run = [this] { arrangePanels(); },
                          .isEnabled = [this] { return !isFullScreen(); }});
    menu.addSeparator();
    m_commands.add(menu, {.id = "fullScreen",
                          .text = "&Full Screen",
                          .key = {"F11"},
                          .run = [this] { setFullScreen(!isFullScreen()); },
                          .isOn = [this] { return isFullScreen(); }});
    menu.addSeparator();
    auto* themes = new QActionGroup(&menu);
    for (int theme = 0; const QString name : {"System", "Light", "Dark"}) {
        const auto choose = [theme] {
            preferences::theme.set(theme);
            applyTheme(static_cast<Theme>(theme));
        };
        themes->addAction(
            m_commands.add(menu, {.id = "theme" + name, .text = name + " Theme", .run = choose, .isOn = [theme] {
                                      return preferences::theme.get() == theme;
                                  }}));
        ++theme;
    }
}

/// A panel's key brings it forward with the focus in it, and the next press closes it.
QDockWidget& MainWindow::addPanel(QMenu& menu, const QString& title, const QKeySequence& key, QWidget* panel)
{
    auto* scroller = new QScrollArea;
    scroller->setWidget(panel);
    scroller->setWidgetResizable(true);
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setFocusPolicy(Qt::NoFocus);
    auto* dock = new QDockWidget(title, this);
    dock->setObjectName(title);
    dock->setWidget(scroller);
    // Qt makes the docks' tab bars as it needs them, and would cut their titles to a letter.
    connect(dock, &QDockWidget::visibilityChanged, this, [this] {
        for (QTabBar* tabs : findChildren<QTabBar*>(Qt::FindDirectChildrenOnly)) {
            tabs->setElideMode(Qt::ElideNone);
        }
    });
    const auto toggle = [this, dock, panel] {
        if (dock->isVisible() && dock->isAncestorOf(QApplication::focusWidget())) {
            dock->hide();
            m_pages->currentWidget()->setFocus();
            return;
        }
        showPanel(m_bench, dock->objectName());
        const QList<QWidget*> controls = panel->findChildren<QWidget*>();
        const auto first = std::ranges::find_if(
            controls, [](const QWidget* one) { return (one->focusPolicy() & Qt::TabFocus) != 0 && one->isEnabled(); });
        (panel->focusProxy() != nullptr || first == controls.end() ? panel : *first)->setFocus(Qt::TabFocusReason);
    };
    m_commands.add(menu, {.id = "panel" + title, .text = title + " Panel", .key = key, .run = toggle});
    return *dock;
}

void MainWindow::arrangePanels()
{
    const auto dock = [this](const char* title) { return findChild<QDockWidget*>(title); };
    setTabPosition(Qt::AllDockWidgetAreas, QTabWidget::North);
    for (QDockWidget* one : findChildren<QDockWidget*>()) {
        one->setFloating(false);
        const bool isLeft = QStringList{"Slides", "Cases", "Annotations", "Jobs"}.contains(one->objectName());
        addDockWidget(isLeft ? Qt::LeftDockWidgetArea : Qt::RightDockWidgetArea, one);
        one->show();
    }
    tabifyDockWidget(dock("Layers"), dock("Review"));
    tabifyDockWidget(dock("Review"), dock("Display"));
    tabifyDockWidget(dock("Display"), dock("Info"));
    // The panels for models and research stay out of the way until they are asked for.
    for (QDockWidget* one : findChildren<QDockWidget*>()) {
        if (one->property("isWide").toBool()) {
            tabifyDockWidget(dock("Info"), one);
            one->hide();
        }
    }
    dock("Layers")->raise();
    tabifyDockWidget(dock("Slides"), dock("Cases"));
    tabifyDockWidget(dock("Cases"), dock("Annotations"));
    dock("Slides")->raise();
    const int unit = fontMetrics().height();
    resizeDocks({dock("Slides"), dock("Layers")}, {17 * unit, 19 * unit}, Qt::Horizontal);
    resizeDocks({dock("Slides"), dock("Jobs")}, {height() * 5 / 6, height() / 6}, Qt::Vertical);
}

void MainWindow::setFullScreen(bool isFull)
{
    if (isFull) {
        m_setAside = saveState();
        for (QWidget* dock : findChildren<QDockWidget*>()) {
            dock->hide();
        }
        for (QWidget* bar : findChildren<QToolBar*>()) {
            bar->hide();
        }
    } else {
        restoreState(m_setAside);
    }
    menuBar()->setVisible(!isFull);
    setWindowState(windowState().setFlag(Qt::WindowFullScreen, isFull));
}

void MainWindow::expectSlide()
{
    showPage(true);
}

void MainWindow::showPage(bool showsSlides)
{
    if (const int page = showsSlides ? 1 : 0; m_pages->currentIndex() != page) {
        m_pages->setCurrentIndex(page);
        m_pages->currentWidget()->setFocus();
    }
}

void MainWindow::refresh()
{
    const SlideDocument* document = m_views->document();
    const QString workspace = nameOf(m_bench.session.workspace());
    // Qt reads "[*]" as a place for its mark of unsaved changes, unless it is doubled.
    setWindowTitle(
        ((document != nullptr ? document->name() + " – " : "") + workspace + " – Histolens").replace("[*]", "[*][*]"));
    showPage(!m_views->isEmpty());
    m_commands.refresh();
}

void MainWindow::changeEvent(QEvent* event)
{
    // Another running copy may have changed the workspace meanwhile.
    if (event->type() == QEvent::ActivationChange && isActiveWindow()) {
        m_bench.session.refreshWork();
    }
    QMainWindow::changeEvent(event);
}

void MainWindow::closeEvent(QCloseEvent* event)
{
    if (!mayLeaveWork(m_bench)) {
        event->ignore();
        return;
    }
    if (isFullScreen()) {
        setFullScreen(false);
    }
    preferences::windowGeometry.set(saveGeometry());
    preferences::windowState.set(saveState());
    event->accept();
}

void MainWindow::keyPressEvent(QKeyEvent* event)
{
    if (event->key() == Qt::Key_Escape && isFullScreen()) {
        m_commands.action("fullScreen")->trigger();
    } else if (event->key() == Qt::Key_Escape) {
        m_pages->currentWidget()->setFocus();
    } else if ((event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter) && m_views->active().hasFocus()) {
        m_commands.action("properties")->trigger();
    } else {
        QMainWindow::keyPressEvent(event);
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event)
{
    if (!localFiles(*event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction); // a move would let the file manager delete the slide
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event)
{
    if (auto* view = qobject_cast<SlideView*>(childAt(event->position()))) {
        Q_EMIT view->activated();
    }
    const QStringList paths = localFiles(*event->mimeData());
    const auto isAnnotations = [](const QString& path) {
        return annotationSuffixes().contains(QFileInfo(path).suffix(), Qt::CaseInsensitive);
    };
    if (m_bench.hasSlide() && std::ranges::all_of(paths, isAnnotations)) {
        QTimer::singleShot(0, this, [this, paths] { importInto(m_bench, m_views->document(), paths); });
    } else {
        m_opener.open(paths);
    }
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

} // namespace histolens
