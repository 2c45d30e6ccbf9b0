#include "ui/window/launcher.h"

#include "base/text.h"
#include "client/diagnosis/wording.h"
#include "ui/dialogs/connections_dialog.h"
#include "ui/dialogs/password_dialog.h"
#include "ui/models/text/words.h"
#include "ui/session/job_folder.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace solocron::ui {
namespace {

constexpr auto lastConnectionKey = "last_connection";
constexpr auto runHereKey = "run_here";
constexpr auto localId = "local";

/// Not the host's plain name, which a node that runs as a service may have.
QString runnerName() {
    return QSysInfo::machineHostName().left(80) + "-desktop";
}

} // namespace

Launcher::Launcher(QWidget* window, Session& session, Setup setup)
    : window_(window), session_(session), setup_(std::move(setup)) {
    connect(&session, &Session::changed, this, [this] {
        if (needsPassword() && !session_.hasRead() && !std::exchange(hasAskedForPassword_, true)) {
            askForPassword();
        }
    });
}

void Launcher::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        Q_EMIT failed(capitalised(error.message()));
    }
}

void Launcher::open(Target target) {
    stopRunner();
    hasAskedForPassword_ = false;
    target.readOnly |= setup_.readOnly;
    if (!setup_.jobPaths.isEmpty()) {
        target.jobPaths = std::exchange(setup_.jobPaths, {});
    }
    const auto folder =
        std::ranges::find_if(target.jobPaths, [](const QString& path) { return QFileInfo(path).isDir(); });
    if (folder != target.jobPaths.end()) {
        target.jobsFolder = QFileInfo(*folder).absoluteFilePath();
    }
    session_.open(target);
    restartRunner();
}

Launcher* Launcher::raiseWindowOf(const QString& id) {
    for (Launcher* launcher : setup_.launchers()) {
        if (launcher->session_.target().id == id) {
            launcher->window_->setWindowState(launcher->window_->windowState() & ~Qt::WindowMinimized);
            launcher->window_->raise();
            launcher->window_->activateWindow();
            return launcher;
        }
    }
    return nullptr;
}

Launcher& Launcher::windowFor(const QString& id) {
    if (Launcher* holder = raiseWindowOf(id)) {
        return *holder;
    }
    return session_.isOpen() && setup_.addWindow ? setup_.addWindow() : *this;
}

void Launcher::openWith(const SavedConnection& saved, const Passwords& passwords) {
    Launcher& place = windowFor(saved.id);
    place.whenRunsMayStop([&place, saved, passwords] {
        QSettings().setValue(lastConnectionKey, saved.id);
        Target target = saved.target(passwords);
        if (place.session_.target().id == saved.id) {
            target.jobPaths = place.session_.target().jobPaths;
        }
        place.open(target);
    });
}

void Launcher::openSaved(const SavedConnection& saved) {
    if (Launcher* holder = raiseWindowOf(saved.id)) {
        return holder->needsPassword() ? holder->askForPassword() : void();
    }
    switch (saved.passwords) {
    case SavedConnection::PasswordSource::None:
        return openWith(saved, {});
    case SavedConnection::PasswordSource::Ask:
        return showDialog()->askForPassword(saved.id, "Enter the password for " + saved.name + '.');
    case SavedConnection::PasswordSource::Keychain:
        return setup_.keychain->read(saved.id, this,
                                     [this, saved](const QByteArray& secret, const QString& problem) {
                                         problem.isEmpty() ? openWith(saved, Passwords::fromJson(secret))
                                                           : showDialog()->askForPassword(saved.id, problem);
                                     });
    }
}

void Launcher::openLocal() {
    if (raiseWindowOf(localId) != nullptr) {
        return;
    }
    Launcher& place = windowFor(localId);
    place.whenRunsMayStop([&place] {
        place.attempt([&place] {
            // Jobs that --jobs named are for this once.
            const bool runsOwnFolder = place.setup_.jobPaths.isEmpty();
            place.open({.id = localId,
                        .name = "This computer",
                        .colour = "#27a567",
                        .connection = {{.url = "local"}},
                        .jobPaths = {localJobsFolder()}});
            if (runsOwnFolder) {
                QSettings().setValue(runHereKey, true);
            }
        });
    });
}

void Launcher::openDemo() {
    if (raiseWindowOf(demoId) != nullptr) {
        return;
    }
    Launcher& place = windowFor(demoId);
    place.whenRunsMayStop([&place] { place.attempt([&place] { place.open(place.setup_.startDemo()); }); });
}

void Launcher::reopen() {
    // Jobs must not start on a cluster only because it was the last to be looked at.
    if (!setup_.jobPaths.isEmpty()) {
        return;
    }
    if (QSettings().value(runHereKey).toBool() && !setup_.readOnly) {
        openLocal();
    }
    const QList<SavedConnection> all = savedConnections();
    const auto last =
        std::ranges::find(all, QSettings().value(lastConnectionKey).toString(), &SavedConnection::id);
    if (last != all.end()) {
        openSaved(*last);
    }
}

void Launcher::editConnections() {
    showDialog();
}

ConnectionsDialog* Launcher::showDialog() {
    auto* dialog = new ConnectionsDialog(window_, *setup_.keychain);
    connect(dialog, &ConnectionsDialog::chosen, this, &Launcher::openWith);
    dialog->open();
    return dialog;
}

void Launcher::close() {
    whenRunsMayStop([this] { leave([] {}); });
}

void Launcher::leave(const std::function<void()>& done) {
    forgetTarget();
    stopRunner();
    session_.close();
    if (const auto* stopping = findChild<NodeProcess*>()) {
        connect(stopping, &QObject::destroyed, this, done);
    } else {
        done();
    }
}

void Launcher::forgetTarget() {
    const QString& id = session_.target().id;
    if (id == localId) {
        QSettings().remove(runHereKey);
    } else if (id == QSettings().value(lastConnectionKey).toString()) {
        QSettings().remove(lastConnectionKey);
    }
}

bool Launcher::needsPassword() const {
    const client::LinkStatus& link = session_.link();
    return link.state == client::LinkStatus::State::Disconnected && link.failure == client::Failure::Denied &&
           link.problem.contains("password");
}

void Launcher::askForPassword() {
    // What follows a semicolon is advice for the command line.
    const QString problem = client::sentence(session_.link().problem.section(';', 0, 0));
    const QString& id = session_.target().id;
    if (std::ranges::count(savedConnections(), id, &SavedConnection::id) > 0) {
        return showDialog()->askForPassword(id, problem);
    }
    const auto connectWith = [this](const QString& password) {
        Target target = session_.target();
        client::Settings& redis = target.connection.redis;
        takePassword(redis.url);
        redis.passwordFile.clear();
        redis.password = password;
        whenRunsMayStop([this, target] { open(target); });
    };
    (new PasswordDialog(window_, problem, connectWith))->open();
}

/// A second node at the same time has a log of its own.
QString Launcher::runnerLogFile() const {
    const QString folder =
        QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/solocron";
    QDir().mkpath(folder);
    const QString first = folder + "/desktop-node.log";
    const bool isTaken = std::ranges::any_of(setup_.launchers(), [&first](const Launcher* other) {
        return other->runner_ && other->runnerLog_ == first;
    });
    return isTaken ? folder + "/desktop-node-2.log" : first;
}

void Launcher::restartRunner() {
    stopRunner();
    const Target& target = session_.target();
    if (target.jobPaths.isEmpty()) {
        return;
    }
    const auto report = [this](const QString& why) {
        Q_EMIT runnerProblem("Jobs are not running on this computer. " + why);
    };
    try {
        runnerLog_ = runnerLogFile();
        runner_ = new NodeProcess({.connection = target.connection,
                                   .jobPaths = target.jobPaths,
                                   .logFile = runnerLog_,
                                   .arguments = {"--name", runnerName(), "--log-level", "warning"}});
        runner_->setParent(this);
        connect(runner_, &NodeProcess::failed, this, report);
        connect(runner_, &NodeProcess::gone, runner_, &QObject::deleteLater);
    } catch (const Error& error) {
        report(error.message());
    }
}

void Launcher::stopRunner() {
    if (NodeProcess* runner = std::exchange(runner_, nullptr)) {
        runner->stop();
    }
    Q_EMIT runnerProblem({});
}

int Launcher::runsHere() const {
    int runs = 0;
    if (runner_) {
        session_.jobs().forEach([&runs, name = runnerName()](const client::JobStatus& job) {
            runs += int(std::ranges::count(job.running, name, &Run::node));
        });
    }
    return runs;
}

void Launcher::whenRunsMayStop(const std::function<void()>& proceed) {
    if (runsHere() == 0) {
        return proceed();
    }
    confirm(window_,
            {"Stop running jobs on this computer?",
             "This cancels " + countText(runsHere(), "run") + ", unless the work is done within 10 seconds.",
             "Stop"},
            proceed);
}

} // namespace solocron::ui
