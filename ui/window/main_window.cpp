#include "ui/window/main_window.h"

#include "ui/dialogs/search_dialog.h"
#include "ui/models/text/words.h"
#include "ui/theme/glyphs.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/buttons.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"
#include "ui/widgets/output/output_view.h"
#include "ui/widgets/table/search_field.h"
#include "ui/window/dashboard.h"
#include "ui/window/layout_memory.h"
#include "ui/window/notifier.h"
#include "ui/window/operations.h"
#include "ui/window/trail.h"
#include "ui/window/welcome_page.h"

#include <QCloseEvent>
#include <QMenu>
#include <QPushButton>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>

namespace solocron::ui {

MainWindow::MainWindow(const Setup& setup)
    : actions_(this), launcher_(this, session_, setup), screens_(new QStackedWidget(this)),
      dashboard_(new Dashboard(session_, actions_, screens_)),
      operations_(new Operations(this, session_, actions_, [this] { return dashboard_->selection(); })),
      notifier_(new Notifier(this, session_)), toolBar_(addToolBar("Actions")),
      badge_(named(new ConnectionBadge, "connection")), readOnly_(named(mutedLabel(), "readOnlyReason")),
      result_(named(new Notice(Notice::Shape::Bare), "result")) {
    trail_ = new Trail(this, session_, *dashboard_);
    setWindowIcon(applicationIcon());
    setContextMenuPolicy(Qt::NoContextMenu);
    screens_->addWidget(new WelcomePage(launcher_, setup.jobPaths));
    screens_->addWidget(dashboard_);
    setCentralWidget(screens_);
    statusBar()->setSizeGripEnabled(false);
    statusBar()->addPermanentWidget(result_, 1);
    statusBar()->addPermanentWidget(readOnly_);
    readOnly_->setContentsMargins(0, 2, 8, 2);
    createToolBar();
    addBackButton();
    createRunnerBanner();
    createPasswordButton();
    createFileMenu();
    createActionMenus();
    createViewMenu();
    createHelpMenu();

    resultTimer_.setSingleShot(true);
    connect(&resultTimer_, &QTimer::timeout, result_, &Notice::clear);
    connect(&session_, &Session::targetChanged, this, &MainWindow::showTarget);
    connect(&session_, &Session::changed, this, &MainWindow::updateActions);
    connect(dashboard_, &Dashboard::selectionEdited, this, &MainWindow::updateActions);
    connect(&launcher_, &Launcher::failed, this,
            [this](const QString& problem) { report(Tone::Bad, problem); });
    connect(operations_, &Operations::reported, this, &MainWindow::report);
    connect(operations_, &Operations::jobCreated, dashboard_, &Dashboard::showJob);
    connect(notifier_, &Notifier::activated, this, [this](const QString& job) {
        setWindowState(windowState() & ~Qt::WindowMinimized);
        activateWindow();
        dashboard_->showJob(job);
    });
    for (const SearchField* field : dashboard_->findChildren<SearchField*>()) {
        connect(field, &SearchField::unmatched, this, &MainWindow::searchEverywhere);
    }
    for (const Table* table : dashboard_->findChildren<Table*>()) {
        connect(table, &Table::saved, this, [this](const QString& problem) {
            problem.isEmpty() ? report(Tone::Good, "Saved the table.") : report(Tone::Bad, problem);
        });
    }
    applyStyleSheet();
    restoreLayout(*this, *dashboard_);
    showTarget();
    updateActions();
}

/// The widgets go first, while the session whose models they show still exists.
MainWindow::~MainWindow() {
    saveLayout(*this, *dashboard_);
    session_.disconnect();
    dashboard_->disconnect(this);
    qDeleteAll(findChildren<QDialog*>(Qt::FindDirectChildrenOnly));
    delete trail_;
    delete operations_;
    delete notifier_;
    delete screens_;
}

void MainWindow::createToolBar() {
    toolBar_->setMovable(false);
    toolBar_->setIconSize({22, 16});
    toolBar_->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
    toolBar_->addActions({actions_.trigger, actions_.cancel, actions_.pause, actions_.resume});
    toolBar_->addSeparator();
    toolBar_->addAction(actions_.pauseAll);
    toolBar_->addSeparator();
    toolBar_->addAction(actions_.newJob);
    auto* right = new QWidget;
    right->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    right->setLayout(rowOf({nullptr, badge_}, {0, 0, 3, 0}));
    toolBar_->addWidget(right);
    connect(badge_, &ConnectionBadge::clicked, this, [this] {
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        fillConnectionMenu(*menu);
        menu->popup(
            badge_->mapToGlobal(QPoint(badge_->width() - menu->sizeHint().width(), badge_->height() + 2)));
    });
}

void MainWindow::createRunnerBanner() {
    auto* banner = named(new Notice(Notice::Shape::Banner), "runnerBanner");
    auto* retry = named(new QPushButton("Start again"), "restartRunner");
    banner->addButton(retry);
    dashboard_->addBanner(banner);
    connect(retry, &QPushButton::clicked, &launcher_, &Launcher::restartRunner);
    connect(&launcher_, &Launcher::runnerProblem, banner,
            [banner](const QString& problem) { banner->say({Glyph::Alert, Tone::Bad}, problem); });
}

/// It appears once there is somewhere to go back to, and last, so that no other button moves.
void MainWindow::addBackButton() {
    auto* button = new QAction(trail_->back->icon(), "Back", this);
    button->setObjectName("backButton");
    button->setToolTip("Return to where you were · Alt+Left");
    button->setVisible(false);
    toolBar_->insertAction(toolBar_->actions().last(), button);
    connect(button, &QAction::triggered, trail_->back, &QAction::trigger);
    connect(trail_->back, &QAction::enabledChanged, button, [button](bool isEnabled) {
        button->setVisible(true);
        button->setEnabled(isEnabled);
    });
    connect(&session_, &Session::targetChanged, button, [button] { button->setVisible(false); });
}

void MainWindow::createPasswordButton() {
    auto* button = named(new QPushButton("Enter password…"), "enterPassword");
    dashboard_->findChild<Notice*>("linkBanner")->addButton(button);
    connect(button, &QPushButton::clicked, &launcher_, &Launcher::askForPassword);
    connect(&session_, &Session::changed, button,
            [this, button] { button->setVisible(launcher_.needsPassword()); });
}

Table* MainWindow::currentTable() const {
    const QList<Table*> tables = shownTables(*dashboard_);
    const auto focused = std::ranges::find(tables, focusWidget());
    return focused == tables.end() ? tables.value(0) : *focused;
}

void MainWindow::searchEverywhere(const QString& text) {
    auto* dialog = new SearchDialog(this, session_, text);
    connect(dialog, &SearchDialog::chosen, this, &MainWindow::showMatch);
    dialog->open();
}

void MainWindow::showMatch(const Match& match, const QString& text) {
    if (!match.run) {
        return match.kind == Match::Kind::Node ? dashboard_->showNode(match.name)
                                               : dashboard_->showJob(match.name);
    }
    dashboard_->showRun(*match.run);
    for (OutputView* output : dashboard_->findChildren<OutputView*>()) {
        if (output->isVisible() && match.kind == Match::Kind::Output) {
            output->search(text);
        }
    }
}

void MainWindow::showTarget() {
    const Target& target = session_.target();
    const QString space = target.space() == "default" ? QString() : " (" + target.space() + ')';
    // Qt adds the program's name, and would take "[*]" for the mark of unsaved changes.
    setWindowTitle(session_.isOpen() ? oneLine(target.name + space, 120).replace("[*]", "[*][*]")
                                     : "Solocron");
    nameClusterInDialogs(*this, target);
    toolBar_->setVisible(session_.isOpen());
    statusBar()->setVisible(session_.isOpen());
    screens_->setCurrentIndex(int(session_.isOpen()));
    badge_->setConnection(target.name, target.space(), QColor(target.colour));
    badge_->setToolTip(plainTip(target.connection.redis.displayUrl()));
    result_->clear();
    session_.isOpen() ? dashboard_->showPage(dashboard_->pageIndex()) : screens_->currentWidget()->setFocus();
}

void MainWindow::updateActions() {
    actions_.update(session_, dashboard_->selection());
    readOnly_->setText(oneLine(session_.readOnlyReason(), 120));
}

/// What went wrong stays until the next action.
void MainWindow::report(Tone tone, const QString& text) {
    result_->say({tone == Tone::Good    ? Glyph::Check
                  : tone == Tone::Muted ? Glyph::Clock
                                        : Glyph::Alert,
                  tone},
                 text);
    result_->setToolTip(plainTip(text));
    tone == Tone::Good ? resultTimer_.start(15s) : resultTimer_.stop();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    if (mayClose_ || launcher_.runsHere() == 0) {
        Q_EMIT closed();
        return;
    }
    event->ignore();
    launcher_.whenRunsMayStop([this] {
        mayClose_ = true;
        close();
    });
}

} // namespace solocron::ui
