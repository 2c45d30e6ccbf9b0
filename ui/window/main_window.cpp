#include "ui/window/main_window.h"

#include "ui/models/words.h"
#include "ui/theme/glyphs.h"
#include "ui/widgets/buttons.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"
#include "ui/window/dashboard.h"
#include "ui/window/layout_memory.h"
#include "ui/window/notifier.h"
#include "ui/window/operations.h"
#include "ui/window/welcome_page.h"

#include <QCloseEvent>
#include <QMenu>
#include <QPushButton>
#include <QStackedWidget>
#include <QStatusBar>
#include <QToolBar>

namespace solocron::ui {

MainWindow::MainWindow(const Setup& setup)
    : actions_(this), launcher_(this, session_, setup), screens_(new QStackedWidget),
      dashboard_(new Dashboard(session_, actions_)),
      operations_(new Operations(this, session_, actions_, [this] { return dashboard_->selection(); })),
      notifier_(new Notifier(this, session_)), toolBar_(addToolBar("Actions")),
      badge_(named(new ConnectionBadge, "connection")), readOnly_(named(mutedLabel(), "readOnlyReason")),
      result_(named(new Notice(Notice::Shape::Bare), "result")) {
    setWindowTitle("Solocron");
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
    createRunnerBanner();
    createFileMenu();
    createActionMenus();
    createViewMenu();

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

void MainWindow::showTarget() {
    const Target& target = session_.target();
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
        return;
    }
    event->ignore();
    launcher_.whenRunsMayStop([this] {
        mayClose_ = true;
        close();
    });
}

} // namespace solocron::ui
