#pragma once

#include "ui/session/keychain.h"
#include "ui/session/node_process.h"
#include "ui/session/saved_connection.h"
#include "ui/session/session.h"

#include <QWidget>

namespace solocron::ui {

class ConnectionsDialog;
class Launcher;

/// What the program gives its window.
struct Setup {
    /// Outlives the window.
    Keychain* keychain = nullptr;
    /// Starts the demo cluster, which lives as long as the target's companion. Throws Error.
    std::function<Target()> startDemo;
    /// Holds for every target.
    bool readOnly = false;
    /// Job files or folders to run, on the first target that is opened.
    QStringList jobPaths;
    /// Shows another window. Without it, each target takes the place of the last.
    std::function<Launcher&()> addWindow;
    /// Those of all open windows.
    std::function<QList<Launcher*>()> launchers = [] { return QList<Launcher*>(); };
};

/// Opens targets, each in a window of its own, and runs the node of one that has jobs to run here.
class Launcher : public QObject {
    Q_OBJECT

public:
    Launcher(QWidget* window, Session& session, Setup setup);

    /// In this window.
    void open(Target target);
    void openSaved(const SavedConnection& saved);
    void openLocal();
    void openDemo();
    /// What was open last time: this computer's jobs, and the last connection if it is still saved.
    void reopen();
    void editConnections();
    void close();
    /// Closes the target with no question, and calls `done` once its node has stopped.
    void leave(const std::function<void()>& done);

    /// Whether Redis refuses the password, or wants one.
    bool needsPassword() const;
    void askForPassword();

    void restartRunner();
    /// Calls `proceed` at once unless that would cut runs short on this computer: then it asks first.
    void whenRunsMayStop(const std::function<void()>& proceed);
    /// How many runs are going on this computer.
    int runsHere() const;

Q_SIGNALS:
    void failed(const QString& problem);
    /// Why jobs do not run here as they should; empty once they do.
    void runnerProblem(const QString& problem);

private:
    void attempt(const std::function<void()>& work);
    void openWith(const SavedConnection& saved, const Passwords& passwords);
    /// Brings the window that has this target to the front. Null if none has.
    Launcher* raiseWindowOf(const QString& id);
    /// The window that has this target, else this one if it is free, else a new one.
    Launcher& windowFor(const QString& id);
    void forgetTarget();
    QString runnerLogFile() const;
    ConnectionsDialog* showDialog();
    void stopRunner();

    QWidget* window_;
    Session& session_;
    Setup setup_;
    QPointer<NodeProcess> runner_;
    QString runnerLog_;
    bool hasAskedForPassword_ = false;
};

} // namespace solocron::ui
