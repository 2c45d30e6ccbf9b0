#pragma once

#include "client/watch/watcher.h"
#include "ui/session/node_process.h"

namespace solocron::desktop {

/// Sets off the demo's troubles as soon as its nodes are up: a chain that fails, a run that hangs, and the
/// death of a node.
class BadNight : public QObject {
public:
    /// `doomed` must outlive it.
    BadNight(const client::Connection& connection, ui::NodeProcess& doomed);

private:
    void take(const client::Update& update);

    ui::NodeProcess& doomed_;
    /// What is yet to be triggered, by job.
    QMap<QString, Demand> demands_;
    std::unique_ptr<client::Watcher> watcher_;
};

} // namespace solocron::desktop
