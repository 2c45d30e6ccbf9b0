#pragma once

#include "client/connection.h"
#include "client/lock_status.h"

#include <QStringList>

#include <memory>

namespace solocron::ui {

inline constexpr auto demoId = "demo";

/// What the window is connected to.
struct Target {
    /// The same for every opening of one saved connection, of this computer's jobs, or of the demo.
    QString id;
    QString name;
    /// As #rrggbb.
    QString colour = "#6b7789";
    client::Connection connection;
    bool readOnly = false;
    /// Job files and folders that this computer runs while the connection is open.
    QStringList jobPaths;
    /// Where a new job's file goes. Empty for a cluster whose files are elsewhere.
    QString jobsFolder;
    /// Watched until the user chooses others.
    QList<client::WatchPattern> watchPatterns;
    /// What must live as long as the connection, such as the demo's processes.
    std::shared_ptr<void> companion;

    /// The job files and folders on this computer that its nodes read.
    QStringList jobSources() const {
        return jobsFolder.isEmpty() || !jobPaths.isEmpty() ? jobPaths : QStringList{jobsFolder};
    }
    QString space() const { return connection.space.isEmpty() ? "default" : connection.space; }
};

} // namespace solocron::ui
