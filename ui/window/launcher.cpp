#include "ui/window/launcher.h"

#include "base/text.h"
#include "ui/dialogs/connections_dialog.h"
#include "ui/models/words.h"
#include "ui/session/job_folder.h"

#include <QDir>
#include <QSettings>
#include <QStandardPaths>

namespace solocron::ui {
namespace {

constexpr auto lastConnectionKey = "last_connection";

/// Not the host's plain name, which a node that runs as a service may have.
QString runnerName() {
    return QSysInfo::machineHostName().left(80) + "-desktop";
}

QString runnerLogFile() {
    const QString folder =
        QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation) + "/solocron";
    QDir().mkpath(folder);
    return folder + "/desktop-node.log";
}

} // namespace

Launcher::Launcher(QWidget* window, Session& session, Setup setup)
    : window_(window), session_(session), setup_(std::move(setup)) {}

void Launcher::attempt(const std::function<void()>& work) {
    try {
        work();
    } catch (const Error& error) {
        Q_EMIT failed(capitalised(error.message()));
    }
}

void Launcher::open(Target target) {
    stopRunner();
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

void Launcher::openWith(const SavedConnection& saved, const Passwords& passwords) {
    whenRunsMayStop([this, saved, passwords] {
        QSettings().setValue(lastConnectionKey, saved.id);
        open(saved.target(passwords));
    });
}

void Launcher::openSaved(const SavedConnection& saved) {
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
    whenRunsMayStop([this] {
        attempt([this] {
            QSettings().remove(lastConnectionKey);
            open({.name = "This computer",
                  .colour = "#27a567",
                  .connection = {{.url = "local"}},
                  .jobPaths = {localJobsFolder()}});
        });
    });
}

void Launcher::openDemo() {
    whenRunsMayStop([this] { attempt([this] { open(setup_.startDemo()); }); });
}

void Launcher::reopen() {
    const QList<SavedConnection> all = savedConnections();
    const auto last =
        std::ranges::find(all, QSettings().value(lastConnectionKey).toString(), &SavedConnection::id);
    // Jobs must not start on a cluster only because it was the last to be looked at.
    if (last != all.end() && setup_.jobPaths.isEmpty()) {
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
    whenRunsMayStop([this] {
        QSettings().remove(lastConnectionKey);
        stopRunner();
        session_.close();
    });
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
        runner_ = new NodeProcess({.connection = target.connection,
                                   .jobPaths = target.jobPaths,
                                   .logFile = runnerLogFile(),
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
