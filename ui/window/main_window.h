#pragma once

#include "ui/pages/frame/actions.h"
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
class Table;
class Trail;
struct Match;

class MainWindow : public QMainWindow {
    Q_OBJECT

public:
    explicit MainWindow(const Setup& setup);
    ~MainWindow() override;

    Launcher& launcher() { return launcher_; }
    Session& session() { return session_; }
    Dashboard& dashboard() { return *dashboard_; }

Q_SIGNALS:
    void closed();

protected:
    void closeEvent(QCloseEvent* event) override;

private:
    void createToolBar();
    void createRunnerBanner();
    void createPasswordButton();
    void createFileMenu();
    void createActionMenus();
    void createViewMenu();
    void createHelpMenu();
    void addBackButton();
    void fillConnectionMenu(QMenu& menu);
    /// The table that has the focus, else the page's first.
    Table* currentTable() const;
    void searchEverywhere(const QString& text);
    void showMatch(const Match& match, const QString& text);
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
    Trail* trail_ = nullptr;
    QTimer resultTimer_;
    bool mayClose_ = false;
};

} // namespace solocron::ui
