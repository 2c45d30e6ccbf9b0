#include "node/telemetry/metrics.h"

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

namespace solocron::node {
namespace {

using Buckets = prometheus::Histogram::BucketBoundaries;

double inSeconds(Duration length) {
    return std::chrono::duration<double>(length).count();
}

void raiseTo(prometheus::Counter& counter, qint64 count) {
    counter.Increment(double(count) - counter.Value());
}

} // namespace

struct Metrics::Families {
    template <typename Metric>
    prometheus::Family<Metric>& family(prometheus::detail::Builder<Metric> builder, const char* name,
                                       const char* help) {
        return builder.Name(name).Help(help).Register(registry);
    }

    prometheus::Gauge& gauge(const char* name, const char* help) {
        return family(prometheus::BuildGauge(), name, help).Add({});
    }

    prometheus::Counter& counter(const char* name, const char* help) {
        return family(prometheus::BuildCounter(), name, help).Add({});
    }

    prometheus::Registry registry;
    prometheus::Histogram& lateness =
        family(prometheus::BuildHistogram(), "solocron_run_lateness_seconds",
               "From a firing's scheduled time to the start of its first attempt.")
            .Add({}, Buckets{0.001, 0.005, 0.025, 0.1, 0.5, 2, 10, 60, 600});
    prometheus::Counter& rejectedReloads =
        counter("solocron_rejected_reloads_total", "Times that the job files could not be loaded again.");
    prometheus::Gauge& reloadRejected =
        gauge("solocron_reload_rejected", "1 while the node keeps earlier jobs because its files are wrong.");
    prometheus::Counter& redisErrors = counter("solocron_redis_errors_total", "Calls to Redis that failed.");
    prometheus::Counter& scriptErrors = counter(
        "solocron_script_errors_total", "Steps that scripts left out because of unexpected data in Redis.");
    prometheus::Counter& droppedOutput =
        counter("solocron_dropped_output_bytes_total",
                "Output that jobs would have kept, and that never reached Redis.");
    prometheus::Gauge& unsentOutput =
        gauge("solocron_unsent_output_bytes", "Output that is waiting to be sent to Redis.");
    prometheus::Counter& droppedLogLines =
        counter("solocron_dropped_log_lines_total", "Lines that the log did not take.");
    prometheus::Counter& droppedPings =
        counter("solocron_dropped_pings_total", "Pings not sent because too many were unanswered.");
    prometheus::Counter& delayedRuns =
        counter("solocron_delayed_runs_total", "Runs that had to wait for descriptors, processes or memory.");
    prometheus::Gauge& waitingForRoom =
        gauge("solocron_waiting_for_room", "Runs that are waiting for descriptors, processes or memory.");
    prometheus::Gauge& ready = gauge("solocron_ready", "1 while the node may claim firings.");
    prometheus::Gauge& running = gauge("solocron_running", "Runs that are going.");
    prometheus::Gauge& slots = gauge("solocron_slots", "How many runs may go at once.");
    prometheus::Gauge& jobs = gauge("solocron_jobs", "Jobs that the node has.");
};

Metrics::Metrics() : families_(std::make_unique<Families>()) {}

Metrics::~Metrics() = default;

void Metrics::observeStart(Duration lateness) {
    families_->lateness.Observe(inSeconds(lateness));
}

void Metrics::observeLoad(bool isRejected) {
    families_->rejectedReloads.Increment(isRejected ? 1 : 0);
    families_->reloadRejected.Set(isRejected ? 1 : 0);
}

void Metrics::countDroppedOutput(qint64 bytes) {
    families_->droppedOutput.Increment(double(bytes));
}

void Metrics::countRedisError() {
    families_->redisErrors.Increment();
}

void Metrics::countScriptError() {
    families_->scriptErrors.Increment();
}

QByteArray Metrics::text(const Readings& readings) {
    families_->ready.Set(readings.isReady ? 1 : 0);
    families_->running.Set(readings.running);
    families_->slots.Set(readings.slots);
    families_->jobs.Set(readings.jobs);
    families_->waitingForRoom.Set(readings.waitingForRoom);
    raiseTo(families_->delayedRuns, readings.delayedRuns);
    raiseTo(families_->droppedLogLines, readings.droppedLogLines);
    raiseTo(families_->droppedPings, readings.droppedPings);
    families_->unsentOutput.Set(double(readings.unsentOutputBytes));
    return QByteArray::fromStdString(prometheus::TextSerializer().Serialize(families_->registry.Collect())) +
           jobs_.text();
}

} // namespace solocron::node
