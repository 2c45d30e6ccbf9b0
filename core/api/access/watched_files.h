#pragma once

#include <QStringList>
#include <QTimer>

#include <functional>

namespace solocron::api {

/// Small text files that are used together, and read again when they change. It compares their content, so it
/// follows renames and symbolic links on any file system.
class WatchedFiles {
public:
    /// Gets the files' texts. To refuse them it throws InputError, having changed nothing.
    using Loader = std::function<void(const QStringList& texts)>;

    /// Loads them at once, and throws InputError if that fails. A later failure is only logged.
    /// `what` names them in the log: "tokens".
    WatchedFiles(QString what, QStringList paths, Loader load);

    /// Loads them now, changed or not.
    void reload() { apply(read()); }

private:
    struct Reading {
        QStringList texts;
        QString problem;

        bool operator==(const Reading&) const = default;
    };

    Reading read() const;
    void look();
    void apply(const Reading& reading);

    QString what_;
    QStringList paths_;
    Loader load_;
    Reading applied_;
    Reading lastSeen_;
    QTimer timer_;
};

} // namespace solocron::api
