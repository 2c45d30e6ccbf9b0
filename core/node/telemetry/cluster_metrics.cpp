#include "node/telemetry/cluster_metrics.h"

#include "base/log.h"

#include <prometheus/gauge.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace solocron::node {
namespace {

constexpr Duration readingLasts = 1s;
constexpr Duration scrapePatience = 3s;

prometheus::Family<prometheus::Gauge>& gaugesIn(prometheus::Registry& registry, const char* name,
                                                const char* help) {
    return prometheus::BuildGauge().Name(name).Help(help).Register(registry);
}

void addHealthGauges(prometheus::Registry& registry, const store::ClusterReading& reading) {
    auto& counts = gaugesIn(registry, "solocron_cluster_jobs", "The namespace's jobs, by health.");
    for (size_t health = 0; health < healthNames.size(); ++health) {
        counts.Add({{"health", healthNames.at(health)}}, double(reading.health.at(health)));
    }
    auto& unwell = gaugesIn(registry, "solocron_job_health", "1 for each job that needs attention.");
    for (const auto& [job, health] : reading.unwell) {
        unwell.Add({{jobLabel, job.toStdString()}, {"health", nameOf(health).data()}}, 1);
    }
}

void addQueueGauges(prometheus::Registry& registry, const store::ClusterReading& reading) {
    auto& runs =
        gaugesIn(registry, "solocron_job_queued_runs", "A job's runs that are due and have not started.");
    auto& ages =
        gaugesIn(registry, "solocron_job_queue_age_seconds", "How long the oldest of them has waited.");
    auto& allRuns =
        gaugesIn(registry, "solocron_cluster_queued_runs", "Runs that are due and have not started.").Add({});
    auto& oldest =
        gaugesIn(registry, "solocron_cluster_queue_age_seconds", "How long the oldest of them has waited.")
            .Add({});
    for (const store::Backlog& backlog : reading.backlogs) {
        const prometheus::Labels labels{{jobLabel, backlog.job.toStdString()}};
        const double age = std::chrono::duration<double>(backlog.age).count();
        runs.Add(labels, double(backlog.runs));
        ages.Add(labels, age);
        allRuns.Increment(double(backlog.runs));
        oldest.Set(std::max(oldest.Value(), age));
    }
}

void addNamespaceGauges(prometheus::Registry& registry, const store::ClusterReading& reading) {
    const store::Meta& meta = reading.meta;
    const auto live = std::ranges::count_if(
        reading.nodes, [&meta](const store::NodeRecord& node) { return node.isLive(meta.now); });
    gaugesIn(registry, "solocron_cluster_live_nodes", "Nodes that are up and send heartbeats.")
        .Add({}, double(live));
    gaugesIn(registry, "solocron_cluster_paused", "1 while the whole namespace is paused.")
        .Add({}, meta.pause && meta.pause->holdsAt(meta.now) ? 1 : 0);
    gaugesIn(registry, "solocron_cluster_undelivered_alerts", "Targets that have not got their last alert.")
        .Add({}, double(reading.undeliveredAlerts));
}

} // namespace

ClusterMetrics::ClusterMetrics(Link& link, const Runs& runs, JobMetrics& jobs)
    : link_(link), runs_(runs), jobs_(jobs) {}

void ClusterMetrics::refresh(std::function<void()> then) {
    if (BootClock::now() < freshUntil_) {
        then();
        return;
    }
    reading_.reset();
    if (link_.isAway() || !link_.phase.isJoined()) {
        then();
        return;
    }
    waiting_.push_back(std::move(then));
    patience_.setNoLaterThan(BootClock::now() + scrapePatience);
    if (!std::exchange(isReading_, true)) {
        spawn(read());
    }
}

/// Each node follows the successes of its own runs. Those of a node that has left must be read from Redis.
void ClusterMetrics::doubtTimes(const store::ClusterReading& reading) {
    QStringList roster{QString::fromUtf8(reading.meta.epoch)};
    for (const store::NodeRecord& node : reading.nodes) {
        roster += node.holder + (node.isLive(reading.meta.now) ? node.table : QString());
    }
    roster.sort();
    if (const QString joined = roster.join(' '); std::exchange(roster_, joined) != joined) {
        jobs_.doubtAllTimes();
    }
}

Task<> ClusterMetrics::read() {
    try {
        store::ClusterReading reading = co_await store::readCluster(&link_.bulkStore);
        doubtTimes(reading);
        const QStringList names = jobs_.takeJobsToRead();
        // Redis may not have the ends of the runs that are still held.
        for (const HeldPtr& held : runs_.all()) {
            jobs_.doubtTimes(held->run.job);
        }
        const std::vector<store::JobTimes> times = co_await store::readJobTimes(&link_.bulkStore, names);
        for (qsizetype index = 0; index < names.size(); ++index) {
            jobs_.setTimes(names[index], times[index]);
        }
        reading_ = std::move(reading);
    } catch (const std::exception& error) {
        // The node's own work does not depend on this, so it is not a problem of the link.
        roster_.clear();
        const auto* fromRedis = dynamic_cast<const redis::Error*>(&error);
        const bool isClosing = fromRedis != nullptr && fromRedis->failure() == redis::Failure::Closed;
        if (!isClosing && std::exchange(lastError_, error.what()) != error.what()) {
            log::warning("cannot read the cluster's state for the metrics", {{"error", lastError_}});
        }
    }
    isReading_ = false;
    freshUntil_ = BootClock::now() + readingLasts;
    patience_.set(BootClock::now());
}

void ClusterMetrics::callWaiting() {
    for (const std::function<void()>& then : std::exchange(waiting_, {})) {
        then();
    }
}

QByteArray ClusterMetrics::text() const {
    prometheus::Registry registry;
    gaugesIn(registry, "solocron_cluster_state_known", "1 if this scrape could read the namespace's state.")
        .Add({}, reading_ ? 1 : 0);
    if (reading_) {
        addHealthGauges(registry, *reading_);
        addQueueGauges(registry, *reading_);
        addNamespaceGauges(registry, *reading_);
    }
    return QByteArray::fromStdString(prometheus::TextSerializer().Serialize(registry.Collect()));
}

} // namespace solocron::node
