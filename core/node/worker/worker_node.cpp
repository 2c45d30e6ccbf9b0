#include "node/worker/worker_node.h"

#include "base/log.h"
#include "store/records.h"

namespace solocron::node {
namespace {

/// A process that is killed closes its pipes a moment before it has exited.
constexpr Duration patienceForExit = 1s;

} // namespace

WorkerNode::WorkerNode(run::Channel& channel, const run::Hello& hello, const Options& options,
                       Node::Stopped stopped)
    : channel_(channel), jobs_(hello.jobs.jobs), initialDelays_(hello.initialDelays),
      identity_(hello, options), exit_(hello.pid, [this] { applicationExited(); }),
      application_(channel, hello.pid), requests_(channel, options),
      node_(nodeOptions(options), {}, {}, std::move(stopped)),
      pulse_(channel, application_,
             {[this] { return whyNotReady(); }, std::bind_front(&WorkerNode::frozenChanged, this)}),
      nextDelayEnds_([this] { offerJobs(); }),
      graceEnds_([this] { node_.cancelRuns("its application stopped, and the grace period had passed"); }),
      waitForExitEnds_([this] { shutDown({}); }) {
    offerJobs();
    node_.setClusterTargets(hello.jobs.clusterNotify);
    node_.onReady([this] {
        pulse_.sendSoon();
        requests_.open();
    });
    if (!hello.session.isEmpty()) {
        node_.resume(hello.resumed);
    }
    channel_.send("welcome", {{"protocol", run::workerProtocol},
                              {"version", SOLOCRON_VERSION},
                              {"node", identity_.name()},
                              {"session", identity_.session()},
                              {"warnings", QJsonArray::fromStringList(hello.jobs.warnings)}});
}

Options WorkerNode::nodeOptions(const Options& given) {
    Options options = identity_.appliedTo(given);
    options.application = &application_;
    return options;
}

QString WorkerNode::whyNotReady() const {
    const QString why = node_.whyOutOfTouch();
    return why.isEmpty() && !isShuttingDown_ ? node_.whyNotReady() : why;
}

void WorkerNode::offerJobs() {
    QSet<QString> withheld;
    const BootTime now = BootClock::now();
    for (const auto& [job, delay] : initialDelays_.asKeyValueRange()) {
        if (const BootTime from = identity_.begunAt() + delay; from > now) {
            withheld += job;
            nextDelayEnds_.setNoLaterThan(from);
        }
    }
    node_.setJobs(jobs_, {}, withheld);
}

void WorkerNode::take(const QString& type, const QJsonObject& message) {
    if (type == u"pulse") {
        pulse_.answered();
    } else if (type == u"trigger" || type == u"cancel") {
        requests_.take(message);
    } else if (type == u"shutdown") {
        shutDown(message[u"grace_ms"]);
    } else {
        application_.take(type, message);
    }
}

void WorkerNode::shutDown(const QJsonValue& graceMs) {
    if (hasExited_) {
        return;
    }
    if (!std::exchange(isShuttingDown_, true)) {
        node_.stop();
    }
    if (graceMs.isDouble()) {
        constexpr double longest = 1e12;
        graceEnds_.setNoLaterThan(BootClock::now() +
                                  Duration(qint64(std::clamp(graceMs.toDouble(), 0.0, longest))));
    }
}

void WorkerNode::frozenChanged(bool isFrozen) {
    if (isFrozen && !isShuttingDown_) {
        log::warning("the application does not answer, so it gets no new runs");
    } else if (!isFrozen) {
        log::info("the application answers again");
    }
    node_.setHindrance(isFrozen ? store::frozenApplication : QString());
}

void WorkerNode::channelClosed() {
    node_.setHindrance(store::frozenApplication);
    waitForExitEnds_.set(BootClock::now() + patienceForExit);
}

void WorkerNode::applicationExited() {
    // Its last words may be the ends of runs, and `shutdown`.
    channel_.readRest();
    hasExited_ = true;
    identity_.releaseName();
    application_.exited(isShuttingDown_ ? "its application exited before it had ended"
                                        : "its application died");
    if (!isShuttingDown_) {
        node_.die();
    }
}

} // namespace solocron::node
