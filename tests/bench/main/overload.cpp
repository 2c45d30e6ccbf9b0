#include "base/error.h"
#include "bench/main/audit.h"
#include "bench/main/meter.h"
#include "bench/main/modes.h"

#include <cmath>

namespace solocron::bench {
namespace {

constexpr int lightJobs = 10;
constexpr int longRuns = 3;
constexpr int longestRecovery = 120;
constexpr int calmSeconds = 3;

/// The first window that one cron expression can describe: part of a minute, or whole minutes.
Window surgeAfter(qint64 earliest, int seconds) {
    const qint64 begin = earliest % 60 + seconds <= 60 ? earliest : (earliest + 59) / 60 * 60;
    return {begin, begin + (seconds <= 60 ? seconds : (seconds + 59) / 60 * 60)};
}

QString everySecondOf(Window surge) {
    QStringList minutes;
    for (qint64 second = surge.begin; second < surge.end; second += 60) {
        minutes += QString::number(second / 60 % 60);
    }
    return QString("%1-%2 %3 * * * *").arg(surge.begin % 60).arg((surge.end - 1) % 60).arg(minutes.join(','));
}

/// Heavy jobs that are due only during the surge, light ones that are always due, and long runs.
class Overload {
public:
    explicit Overload(const Plan& plan)
        : surge_(surgeAfter(qint64(std::ceil(now())) + plan.warmup, plan.seconds)),
          heavy_(jobsOfKind(plan.job, "heavy", plan.jobs, everySecondOf(surge_))) {
        testbed_.startEmbeddedNodes(plan.nodes, space_, {heavy_, light_, long_}, plan.nodeProgram);
        testbed_.awaitReady();
        for (int job = 0; job < longRuns; ++job) {
            testbed_.solocron({"trigger", long_.prefix + QString::number(job)});
        }
        waitFor("the long runs", [this] { return tallyOf(long_, {}).starts >= longRuns; });
        if (now() > double(surge_.begin) - beforeBurst) {
            throw Error("the nodes were not ready when the surge began; raise --warmup");
        }
    }

    QJsonObject run() {
        const Cost cost = meter_.measure(surge_, int(surge_.length() / 60) + 1);
        QJsonObject result = cost.fields;
        memory_ = cost.memory;
        const std::optional<double> recoveredAt = awaitRecovery();
        result["recovered_after_s"] =
            recoveredAt ? rounded(*recoveredAt - double(surge_.end), 1) : QJsonValue();
        const auto calm = qint64(std::ceil(now()));
        sleepUntil(double(calm + calmSeconds));
        sampleMemory();
        merge(result, {{"seconds", surge_.length()}, {"memory", memory_}, {"long_runs", longRunsReport()}});
        testbed_.stopNodes();
        merge(result, startsReport({calm, calm + calmSeconds}));
        return result;
    }

private:
    qint64 ask(const QByteArrayList& command) const {
        return testbed_.servers().front()->call(command).number();
    }

    /// Jobs that have queued runs, or a firing that is more than half a second overdue.
    qint64 backlog() const {
        const QByteArray overdue = QByteArray::number(qint64(now() * 1000) - 500);
        return ask({"ZCARD", keys_.waiting()}) + ask({"ZCOUNT", keys_.cursors(), "-inf", overdue});
    }

    std::optional<double> awaitRecovery() {
        for (int tenth = 0; now() < double(surge_.end + longestRecovery); ++tenth) {
            sleepUntil(double(surge_.end) + tenth / 10.0);
            if (backlog() == 0) {
                return now();
            }
            if (tenth % 10 == 9) {
                sampleMemory();
            }
        }
        return {};
    }

    void sampleMemory() {
        QJsonObject sample = meter_.memory();
        sample["at_s"] = qRound(now() - double(surge_.begin));
        memory_ += sample;
    }

    /// A long run is never started again, so a lease that is still there was renewed throughout.
    QJsonObject longRunsReport() const {
        qint64 kept = 0;
        for (int job = 0; job < longRuns; ++job) {
            kept += ask({"EXISTS", keys_.lease(long_.prefix + QString::number(job))});
        }
        return {{"started", tallyOf(long_, {}).starts}, {"leases_kept", kept}};
    }

    Tally tallyOf(const JobGroup& group, Window window, Audit* audit = nullptr) const {
        Tally tally{window, now()};
        const Firings firings = tally.read(testbed_.startFiles(space_, group), group.count);
        if (audit != nullptr) {
            audit->check(space_, group.prefix, firings);
        }
        return tally;
    }

    QJsonObject startsReport(Window calm) const {
        Audit audit(testbed_.url(), surge_, now() + 300);
        QJsonObject report = tallyOf(heavy_, surge_, &audit).toJson(heavy_.count);
        report["light_during"] = tallyOf(light_, surge_, &audit).toJson(lightJobs);
        report["light_after"] = tallyOf(light_, calm).toJson(lightJobs);
        report["accounting"] = audit.toJson();
        return report;
    }

    Testbed testbed_;
    Meter meter_{testbed_};
    QString space_ = testbed_.space();
    store::Keys keys_{space_};
    Window surge_;
    JobGroup heavy_;
    JobGroup light_{"light", lightJobs, everySecond};
    JobGroup long_{.prefix = "long", .count = longRuns, .options = "lease = '3s'", .behaviour = "long"};
    QJsonArray memory_;
};

} // namespace

QJsonObject overload(const Plan& plan) {
    if (plan.seconds > 1800) {
        throw InputError("--seconds: a surge can last 1800 at most");
    }
    return Overload(plan).run();
}

} // namespace solocron::bench
