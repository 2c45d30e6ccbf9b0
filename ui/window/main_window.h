#pragma once

#include "ui/pages/actions.h"
#include "ui/window/launcher.h"

#include <QMainWindow>

class QLabel;
class QStackedWidget;

namespace solocron::ui {

class ConnectionBadge;
class Dashboard;
class Notice;
class Notifier;
class Operations;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const Setup& setup);
    ~MainWindow() override;

    Launcher& launcher() { return launcher_; }
    Session& session() { return session_; }
    Dashboard& dashboard() { return *dashboard_; }

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void createToolBar();
    void createRunnerBanner();
    void createFileMenu();
    void createActionMenus();
    void createViewMenu();
    void fillConnectionMenu(QMenu& menu);
    void showTarget();
    void updateActions();
    void report(Tone tone, const QString& text);

    Session session_;
    Actions actions_;
    Launcher launcher_;
    QStackedWidget* screens_;
    Dashboard* dashboard_;
    Operations* operations_;
    Notifier* notifier_;
    QToolBar* toolBar_;
    ConnectionBadge* badge_;
    QLabel* readOnly_;
    Notice* result_;
    QTimer resultTimer_;
    bool mayClose_ = false;
};

} // namespace solocron::ui
