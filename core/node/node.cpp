#include "node/node.h"

#include "base/log.h"
#include "node/dispatch/dispatcher.h"
#include "node/dispatch/placement.h"
#include "node/health/examiner.h"
#include "node/holding/progress_sender.h"
#include "node/holding/renewer.h"
#include "node/holding/reporter.h"
#include "node/membership/heartbeat.h"
#include "node/membership/publisher.h"
#include "node/membership/shutdown.h"
#include "node/membership/tidier.h"
#include "node/membership/wake_listener.h"
#include "node/notify/alerter.h"
#include "node/notify/pinger.h"
#include "node/recovery/queue_memory.h"
#include "node/recovery/recovery.h"
#include "node/telemetry/cluster_metrics.h"
#include "node/telemetry/journal.h"
#include "node/telemetry/probe_server.h"

#include <QSysInfo>

namespace solocron::node {
namespace {

Options completed(Options options) {
    const QString host = QSysInfo::machineHostName();
    options.name = options.name.isEmpty() ? host : options.name;
    store::checkName("the node's name", options.name, 253);
    if (!options.labels.contains("host")) {
        options.labels.insert("host", host);
    }
    return options;
}

} // namespace

/// Owns the duties, and passes what each one finds to those that need it.
class Node::Impl {
public:
    Impl(Options options, Stopped stopped)
        : journal(!options.listen.isEmpty()), link(completed(std::move(options)), notices()),
          shutdown(link, runs, heartbeat, [this] { return hasLooseEnds(); }, std::move(stopped)) {
        connectRuns();
        connectJobs();
        connectRedis();
        if (!link.options.listen.isEmpty()) {
            clusterMetrics.emplace(link, runs, journal.metrics().jobs());
            probes.emplace(link.options.listen,
                           ProbeServer::Answers{[this] { return whyNotReady(); },
                                                [this] { return metrics() + clusterMetrics->text(); },
                                                std::bind_front(&ClusterMetrics::refresh, &*clusterMetrics)});
        }
        recovery.join();
    }

    ~Impl() {
        journal.outputShed(output.unsentBytes(), "the node has stopped");
        listener.close();
        link.bulkStore.redis().close();
        link.store.redis().close();
    }

    Q_DISABLE_COPY_MOVE(Impl)

    QString whyOutOfTouch() const {
        if (!link.isAway() && !link.problem().isEmpty()) {
            return link.problem();
        }
        if (link.isAway() || !link.phase.hasEverJoined()) {
            return "not connected to Redis";
        }
        return link.phase.isRestoring() ? "putting back what Redis forgot" : QString();
    }

    QString whyNotReady() const {
        if (shutdown.hasBegun()) {
            return "stopping";
        }
        if (QString why = whyOutOfTouch(); !why.isEmpty()) {
            return why;
        }
        if (!heartbeat.hasName()) {
            return "waiting for its name";
        }
        return publisher.isDone() ? QString() : "storing its jobs";
    }

    Journal journal;
    Link link;
    JobBook book;
    Runs runs{link};
    Renewer renewer{link, runs};
    OutputSender output{link, runs};
    ProgressSender progress{link, runs};
    Reporter reporter{link, runs, output};
    Dispatcher dispatcher{link, book, runs};
    Publisher publisher{link, book};
    Placement placement{link, book};
    OverdueScan scan{book};
    Heartbeat heartbeat{link, runs, scan};
    QueueMemory queues{link};
    Recovery recovery{link, runs, queues, [this] {
                          return publisher.isDone() && renewer.hasTakenBackAll() && dispatcher.isSettled();
                      }};
    Tidier tidier{link};
    Examiner examiner{link, runs, [this] { return publisher.isDone(); }};
    WakeListener listener{link};
    Alerter alerter{link, book};
    Pinger pinger{std::bind_front(&Alerter::notePart, &alerter), [this] { link.waiters.wakeAll(); }};
    Shutdown shutdown;
    std::optional<ClusterMetrics> clusterMetrics;
    std::optional<ProbeServer> probes;
    bool hasBeenReady = false;
    bool wasReady = false;
    std::function<void()> onReady = [] {};
    std::optional<Alarm> secondLookForStrays;

private:
    store::Notices notices() {
        return {.onPassed = std::bind_front(&Journal::recorded, &journal),
                .onQueued = [this](const store::QueuedRun& run) { queues.remember(run); },
                .onFailed =
                    [this](const QString& job, const QString& error) {
                        journal.stepFailed(job, error);
                        heartbeat.showOddData("unexpected data is stored in Redis" +
                                              (job.isEmpty() ? "" : " for " + job) + ": " + error);
                    }};
    }

    void connectRuns() {
        runs.onRenewalDue = [this](BootTime when) { renewer.renewBy(when); };
        runs.onStarted = [this](const HeldRun& held) {
            journal.started(held.run);
            output.started(held);
            pinger.started(held);
        };
        runs.onResumed = std::bind_front(&OutputSender::started, &output);
        runs.onEnded = [this](const HeldPtr& held, run::Result result) {
            journal.ended(held->run, result, link.session.clock().at(result.finishedAt));
            pinger.ended(*held, result.outcome);
            reporter.ended(held, std::move(result));
            link.waiters.wakeAll();
            dispatcher.slotFreed();
        };
        runs.onRoomChanged = [this] {
            dispatcher.reconsider();
            heartbeat.beatWithin(0ms);
        };
        output.onRead = [this](HeldRun& held) { progress.look(held); };
        output.onShed = std::bind_front(&Journal::outputShed, &journal);
        reporter.onQueued = [this](const QString& job) { dispatcher.lookAtQueue(job, link.now()); };
    }

    void connectJobs() {
        book.agenda().onEarlier = [this] { dispatcher.reconsider(); };
        examiner.isHardPressed = [this] { return dispatcher.isHardPressed(); };
        dispatcher.onOutdated = [this](const EntryPtr& entry) { publisher.offerAgain(entry); };
    }

    void connectRedis() {
        link.onRedisError = [this] {
            journal.redisFailed();
            heartbeat.beatWithin(100ms);
        };
        link.onRefused = [this](std::exception_ptr why) { shutdown.end(std::move(why)); };
        link.phase.onChange(std::bind_front(&Impl::followPhase, this));
        dispatcher.onDeclined = [this] { heartbeat.beatWithin(0ms); };
        publisher.onDone = [this] { heartbeat.beatWithin(0ms); };
        heartbeat.onBeat = std::bind_front(&Impl::observe, this);
        listener.onHint = [this](const QString& job) {
            job.isEmpty() ? heartbeat.beatWithin(0ms) : dispatcher.lookAtQueue(job, Instant());
        };
    }

    void followPhase(Phase from, Phase to) {
        if (to == Phase::Rejoining) {
            scan.redisForgot();
            publisher.offerAllAgain();
            renewer.takeBackAll();
            output.redisForgot();
            progress.redisForgot();
            dispatcher.freeStrayRuns();
            recovery.join();
        } else if (from == Phase::Joining || from == Phase::Rejoining || from == Phase::Restoring) {
            // The next phase depends on what a heartbeat finds.
            heartbeat.beatWithin(0ms);
        }
    }

    void observe(const store::Beat& beat, const store::NodeRecord& self, bool wasSilent) {
        publisher.observe(self, heartbeat.lastSentAt());
        publisher.observeRedefined(beat.redefined);
        if (placement.observe(beat) || wasSilent) {
            publisher.offerOutdatedAgain();
            placement.reconsider();
            scan.restart();
            heartbeat.beatWithin(0ms);
        }
        queues.observe(beat);
        recovery.observe(beat, scan.completeUntil());
        for (const auto& [runId, reason] : beat.cancels.asKeyValueRange()) {
            runs.cancel(runId, reason);
        }
        for (const auto& [job, at] : beat.waiting) {
            dispatcher.lookAtQueue(job, at);
        }
        dispatcher.reconsider();
        if (beat.hasAlerts) {
            alerter.look();
        }
        if (beat.isTidyingDue && !shutdown.hasBegun()) {
            tidier.tidySoon();
        }
        examiner.observe(beat.isExaminingDue);
        shutdown.observe(self);
        const bool isReady = whyNotReady().isEmpty();
        if (!std::exchange(wasReady, isReady) && isReady) {
            onReady();
        }
        if (isReady && !std::exchange(hasBeenReady, true)) {
            log::info("ready to claim firings", {{"jobs", QString::number(book.entries().size())}});
        }
    }

    bool hasLooseEnds() const {
        return !runs.all().isEmpty() || !dispatcher.isSettled() || link.phase.isRestoring() ||
               queues.hasRunsToPutBack() || !output.isIdle() || !pinger.isIdle() || !alerter.isIdle();
    }

    QByteArray metrics() {
        return journal.metrics().text({.isReady = link.phase.mayClaim(),
                                       .running = runs.going(),
                                       .slots = link.options.slots,
                                       .jobs = int(book.entries().size()),
                                       .unsentOutputBytes = output.unsentBytes(),
                                       .waitingForRoom = runs.waitingForRoom(),
                                       .delayedRuns = runs.delayedRuns(),
                                       .droppedLogLines = log::droppedLines(),
                                       .droppedPings = pinger.dropped()});
    }
};

Node::Node(Options options, const std::vector<JobPtr>& jobs, const Callbacks& callbacks, Stopped stopped)
    : impl_(std::make_unique<Impl>(std::move(options), std::move(stopped))) {
    setJobs(jobs, callbacks);
}

Node::~Node() = default;

void Node::setJobs(const std::vector<JobPtr>& jobs, const Callbacks& callbacks,
                   const QSet<QString>& withheld) {
    impl_->book.replace(jobs, callbacks, impl_->link.options.labels, withheld);
    impl_->journal.jobsLoaded(impl_->book);
    impl_->publisher.jobsChanged();
    impl_->placement.reconsider();
    impl_->heartbeat.setRejectedReload({});
    impl_->link.waiters.wakeAll();
}

void Node::setClusterTargets(const QList<NotifySpec>& targets) {
    impl_->heartbeat.setClusterTargets(impl_->alerter.setClusterTargets(targets));
}

void Node::rejectReload(const QString& error) {
    impl_->journal.reloadRejected(error);
    impl_->heartbeat.setRejectedReload(error);
}

void Node::stop() {
    impl_->shutdown.begin();
}

QString Node::whyNotReady() const {
    return impl_->whyNotReady();
}

void Node::onReady(std::function<void()> listener) {
    impl_->onReady = std::move(listener);
}

void Node::resume(const std::vector<run::Resumption>& runs) {
    for (const run::Resumption& earlier : runs) {
        impl_->runs.resume(impl_->book, earlier);
    }
    impl_->dispatcher.freeUnstartedRuns();
    // The dead process's last claim may still be on its way to Redis.
    impl_->secondLookForStrays.emplace([this] { impl_->dispatcher.freeUnstartedRuns(); })
        .set(BootClock::now() + 5s);
}

QString Node::whyOutOfTouch() const {
    const QString why = impl_->whyOutOfTouch();
    return why.isEmpty() && impl_->runs.isRenewalOverdue() ? "Redis is slow to renew a lease" : why;
}

bool Node::hasUnrecordedRuns() const {
    return !impl_->runs.all().isEmpty();
}

void Node::setHindrance(const QString& hindrance) {
    impl_->heartbeat.setHindrance(hindrance);
}

void Node::cancelRuns(const QString& reason) {
    impl_->shutdown.cancelRuns(reason);
}

void Node::die() {
    impl_->shutdown.die();
}

} // namespace solocron::node
