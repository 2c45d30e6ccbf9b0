#include "ui/dialogs/connection_form.h"
#include "ui/dialogs/help.h"
#include "ui/models/text/words.h"
#include "ui/theme/glyphs.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/parts.h"
#include "ui/window/dashboard.h"
#include "ui/window/main_window.h"
#include "ui/window/notifier.h"
#include "ui/window/trail.h"

#include <QActionGroup>
#include <QApplication>
#include <QMenuBar>
#include <QSettings>

namespace solocron::ui {
namespace {

void checkInEveryWindow(const QString& name, bool on) {
    for (const QWidget* window : QApplication::topLevelWidgets()) {
        if (auto* action = window->findChild<QAction*>(name)) {
            action->setChecked(on);
        }
    }
}

/// A menu item that is remembered, and applied now and whenever it is switched in any window.
QAction* addPreference(QMenu& menu, const QString& text, const char* key, bool byDefault,
                       const std::function<void(bool)>& apply) {
    QAction* action = menu.addAction(text);
    action->setObjectName(key);
    action->setCheckable(true);
    action->setChecked(QSettings().value(key, byDefault).toBool());
    apply(action->isChecked());
    QObject::connect(action, &QAction::toggled, action, [key, apply](bool on) {
        QSettings().setValue(key, on);
        apply(on);
        checkInEveryWindow(key, on);
    });
    return action;
}

void whileOpen(const Session& session, QAction* action) {
    action->setEnabled(false);
    QObject::connect(&session, &Session::targetChanged, action,
                     [&session, action] { action->setEnabled(session.isOpen()); });
}

void addSchemes(QMenu& menu) {
    auto* group = new QActionGroup(&menu);
    for (const auto& [scheme, text] :
         {std::pair(Scheme::System, "As the &system"), {Scheme::Light, "&Light"}, {Scheme::Dark, "&Dark"}}) {
        QAction* action = group->addAction(menu.addAction(text));
        action->setObjectName(schemeName(scheme));
        action->setCheckable(true);
        action->setChecked(scheme == chosenScheme());
        QObject::connect(action, &QAction::triggered, action, [chosen = scheme] {
            chooseScheme(chosen);
            checkInEveryWindow(schemeName(chosen), true);
        });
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
    whileOpen(session_, menu->addAction("&Disconnect", QKeySequence("Ctrl+W"), &launcher_, &Launcher::close));
    menu->addSeparator();
    for (const auto& [name, text, keys, use] :
         {std::tuple("copyName", "Copy n&ame", "Ctrl+Shift+C",
                     std::function<void(Table*)>(&Table::copyNames)),
          {"saveTable", "&Save table as CSV…", "Ctrl+S", &Table::saveAsCsv}}) {
        QAction* action = menu->addAction(text, QKeySequence(keys), this, [this, onTable = use] {
            Table* table = currentTable();
            table != nullptr ? onTable(table) : report(Tone::Warning, "This page has no table.");
        });
        action->setObjectName(name);
        whileOpen(session_, action);
    }
    menu->addSeparator();
    menu->addAction("&Quit", QKeySequence("Ctrl+Q"), qApp, &QApplication::closeAllWindows);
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
    menu->addActions({trail_->back, trail_->forward});
    menu->addSeparator();
    menu->addActions(dashboard_->pageActions());
    menu->addSeparator();
    menu->addAction(iconOf(Glyph::Search), "&Search", QKeySequence::Find, dashboard_,
                    &Dashboard::focusSearch);
    QAction* everywhere = menu->addAction("Search &everywhere…", QKeySequence("Ctrl+Shift+F"), this,
                                          [this] { searchEverywhere({}); });
    everywhere->setObjectName("searchEverywhere");
    whileOpen(session_, everywhere);
    menu->addSeparator();
    addPreference(*menu, "&Group jobs by tag", "group_by_tag", false, [this](bool on) {
        session_.jobs().setGrouped(on);
    })->setShortcut(QKeySequence("Ctrl+G"));
    addSchemes(*menu->addMenu("&Colours"));
    addPreference(*menu, "Times in &UTC", "utc", false, [this](bool on) {
        showTimesInUtc(on);
        update();
    });
    addPreference(*menu, "&Notify when a job fails", "notify", true,
                  [this](bool on) { notifier_->setEnabled(on); });
}

void MainWindow::createHelpMenu() {
    QMenu* menu = menuBar()->addMenu("&Help");
    menu->addAction("&Manual", QKeySequence("F1"), this, [this] { showManual(this); })->setObjectName("help");
    menu->addAction("&About Solocron", this, [this] { showAbout(this); })->setObjectName("about");
}

} // namespace solocron::ui
