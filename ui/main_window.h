#pragma once

#include "ui/workbench.h"

class QStackedWidget;

namespace histolens {

/// Arranges the views, panels and menus.
class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(Session& session);
    ~MainWindow() override;

    Workbench& bench() { return m_bench; }
    /// Skips the welcome page, because a slide is on its way.
    void expectSlide();

protected:
    void changeEvent(QEvent* event) override;
    void closeEvent(QCloseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void addWindowMenu();
    QDockWidget& addPanel(QMenu& menu, const QString& title, const QKeySequence& key, QWidget* panel);
    void arrangePanels();
    void setFullScreen(bool isFull);
    void showPage(bool showsSlides);
    void refresh();

    ViewSettings m_settings;
    ViewGrid* m_views;
    SlideOpener m_opener;
    Commands m_commands{*this};
    Workbench m_bench;
    QStackedWidget* m_pages;
    QByteArray m_setAside; ///< the docks' state while they are hidden for full screen
};

} // namespace histolens
