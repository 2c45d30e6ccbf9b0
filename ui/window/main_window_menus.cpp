#include "ui/dialogs/connection_form.h"
#include "ui/models/words.h"
#include "ui/theme/glyphs.h"
#include "ui/theme/theme.h"
#include "ui/widgets/parts.h"
#include "ui/window/dashboard.h"
#include "ui/window/main_window.h"
#include "ui/window/notifier.h"

#include <QActionGroup>
#include <QMenuBar>
#include <QSettings>

namespace solocron::ui {
namespace {

/// A menu item that is remembered, and applied now and whenever it is switched.
void addPreference(QMenu& menu, const QString& text, const char* key, bool byDefault,
                   const std::function<void(bool)>& apply) {
    QAction* action = menu.addAction(text);
    action->setObjectName(key);
    action->setCheckable(true);
    action->setChecked(QSettings().value(key, byDefault).toBool());
    apply(action->isChecked());
    QObject::connect(action, &QAction::toggled, action, [key, apply](bool on) {
        QSettings().setValue(key, on);
        apply(on);
    });
}

void addSchemes(QMenu& menu) {
    auto* group = new QActionGroup(&menu);
    for (const auto& [scheme, text] :
         {std::pair(Scheme::System, "As the &system"), {Scheme::Light, "&Light"}, {Scheme::Dark, "&Dark"}}) {
        QAction* action = group->addAction(menu.addAction(text));
        action->setObjectName(schemeName(scheme));
        action->setCheckable(true);
        action->setChecked(scheme == chosenScheme());
        QObject::connect(action, &QAction::triggered, action, [chosen = scheme] { chooseScheme(chosen); });
    }
}

} // namespace

void MainWindow::fillConnectionMenu(QMenu& menu) {
    for (const SavedConnection& saved : savedConnections()) {
        menu.addAction(swatch(saved.colour), oneLine(saved.name, 60).replace('&', "&&"), this,
                       [this, saved] { launcher_.openSaved(saved); });
    }
    menu.addSeparator();
    menu.addAction("Run jobs on this computer", &launcher_, &Launcher::openLocal);
    menu.addAction("Demo", &launcher_, &Launcher::openDemo);
    menu.addSeparator();
    menu.addAction("Connections…", &launcher_, &Launcher::editConnections);
}

void MainWindow::createFileMenu() {
    QMenu* menu = menuBar()->addMenu("&File");
    menu->addAction(actions_.newJob);
    menu->addSeparator();
    menu->addAction(iconOf(Glyph::Plug), "&Connections…", QKeySequence::Open, &launcher_,
                    &Launcher::editConnections);
    QMenu* choices = menu->addMenu("&Open");
    connect(choices, &QMenu::aboutToShow, this, [this, choices] {
        choices->clear();
        fillConnectionMenu(*choices);
    });
    QAction* leave = menu->addAction("&Disconnect", QKeySequence("Ctrl+W"), &launcher_, &Launcher::close);
    leave->setEnabled(false);
    connect(&session_, &Session::targetChanged, leave,
            [this, leave] { leave->setEnabled(session_.isOpen()); });
    menu->addSeparator();
    menu->addAction("&Quit", QKeySequence("Ctrl+Q"), this, &QWidget::close);
}

void MainWindow::createActionMenus() {
    QMenu* job = menuBar()->addMenu("&Job");
    job->addActions(actions_.forJobs());
    job->addSeparator();
    job->addActions(actions_.forJobFiles());
    QMenu* cluster = menuBar()->addMenu("&Cluster");
    cluster->addActions({actions_.pauseAll, actions_.resumeAll});
    cluster->addSeparator();
    cluster->addActions({actions_.drain, actions_.undrain, actions_.forgetNode, actions_.release});
    job->setToolTipsVisible(true);
    cluster->setToolTipsVisible(true);
}

void MainWindow::createViewMenu() {
    QMenu* menu = menuBar()->addMenu("&View");
    menu->addActions(dashboard_->pageActions());
    menu->addSeparator();
    menu->addAction(iconOf(Glyph::Search), "&Search", QKeySequence::Find, dashboard_,
                    &Dashboard::focusSearch);
    menu->addSeparator();
    addSchemes(*menu->addMenu("&Colours"));
    addPreference(*menu, "Times in &UTC", "utc", false, [this](bool on) {
        showTimesInUtc(on);
        update();
    });
    addPreference(*menu, "&Notify when a job fails", "notify", true,
                  [this](bool on) { notifier_->setEnabled(on); });
}

} // namespace solocron::ui
