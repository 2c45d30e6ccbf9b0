#pragma once

#include "job/job.h"
#include "redis/settings.h"
#include "store/session/holder.h"

namespace solocron::run {
class Application;
}

namespace solocron::node {

struct Options {
    redis::Settings redis;
    QString space = "default";
    /// Empty: the host's name.
    QString name;
    /// `host` is added unless it is given.
    TextMap labels;
    int slots = 256;
    int minReplicas = 0;
    qint64 historyLimit = 1LL << 30;
    /// How long stop() lets runs finish before it cancels them.
    std::optional<Duration> stopTimeout;
    /// Where to serve probes and metrics, as [host]:port. Empty: nowhere.
    QString listen;
    /// A cgroup's folder that has been through run::occupyCgroup(). Empty: commands are sampled.
    QString cgroup;
    store::Holder holder;
    /// Where its jobs run, for a worker. It outlives the node.
    run::Application* application = nullptr;
};

} // namespace solocron::node
