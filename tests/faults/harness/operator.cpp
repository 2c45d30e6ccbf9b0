#include "faults/harness/operator.h"

#include "store/demand_sender.h"

#include <set>

namespace solocron::faults {
namespace {

class Operator {
public:
    Operator(Stage& stage, const QString& url) : stage_(stage), store_({.url = url}, "default") {}

    void act(const JobSpec& job, Lane& lane) {
        try {
            if (job.isKeyed) {
                demand(job, lane);
                return;
            }
            // Two triggers in one millisecond of Redis's clock would look like one firing.
            if (job.isTriggered() && !stage_.isClockBehind && lane.below(2) == 0) {
                const Instant at = blockOn(operations_.trigger(job.name, false)).at(0).scheduledAt;
                stage_.note({.type = "trigger", .subject = job.name, .from = at});
            } else if (job.isPausedAtTimes && lane.below(10) == 0) {
                paused_.contains(job.name) ? resume(job.name) : pause(job.name);
            }
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): what was not confirmed promises nothing
        }
    }

    void endPauses() {
        for (const QString& job : paused_.keys()) {
            endPause(job);
        }
    }

    void resumeAll() {
        try {
            for (const JobSpec& job : stage_.jobs) {
                if (job.isPausedAtTimes) {
                    blockOn(operations_.resume({job.name}));
                }
            }
        } catch (const Error&) { // NOLINT(bugprone-empty-catch): Redis may still be recovering
        }
    }

private:
    /// Asks twice for one key. The checker knows a run by its time, so no two get the same. Beside the last
    /// release such runs only wait, and in its namespace they cannot be made.
    void demand(const JobSpec& job, Lane& lane) {
        if (stage_.plan.releases != Releases::Today || stage_.isClockBehind || lane.below(2) == 0) {
            return;
        }
        const QString key = QString("key-%1").arg(++keys_);
        const Instant sent = wallClock();
        const Instant now = blockOn(store_.time());
        const Instant due = demandAt(job, key, now + lane.between(0ms, 4s)).runs.at(0).scheduledAt;
        const store::Triggered again = demandAt(job, key, due);
        const Instant askedAgain = fromEpochMs(again.runs.at(0).id.toLongLong() / 1000);
        if (again.isNew && askedAgain < due) {
            stage_.note(
                {.type = "key_reused", .subject = job.name + ' ' + key, .from = sent, .to = wallClock()});
        }
    }

    store::Triggered demandAt(const JobSpec& job, const QString& key, Instant earliest) {
        Instant at = earliest;
        while (!times_.insert(at).second) {
            at += 1ms;
        }
        const std::vector<Demand> demands{{.at = at, .key = key}};
        const store::Triggered answer = blockOn(sender_.trigger(job.name, demands)).at(0);
        if (answer.isNew) {
            stage_.note({.type = "demand", .subject = job.name, .from = answer.runs.at(0).scheduledAt});
        }
        return answer;
    }

    void pause(const QString& job) {
        const Instant sent = wallClock();
        blockOn(operations_.pause({job}, {}, "a trial"));
        paused_.insert(job, {.type = "pause", .subject = job, .from = wallClock(), .since = sent});
    }

    void resume(const QString& job) {
        endPause(job);
        blockOn(operations_.resume({job}));
    }

    void endPause(const QString& job) {
        Event pause = paused_.take(job);
        pause.to = wallClock();
        stage_.note(pause);
    }

    Stage& stage_;
    store::Store store_;
    store::Operations operations_{store_, "harness"};
    store::DemandSender sender_{store_, operations_};
    QMap<QString, Event> paused_;
    int keys_ = 0;
    std::set<Instant> times_;
};

} // namespace

void operate(Stage& stage, const QString& url) {
    Lane lane(stage, "operator", 1);
    Operator person(stage, url);
    while (stage.wait(lane.between(100ms, 700ms))) {
        for (const JobSpec& job : stage.jobs) {
            person.act(job, lane);
        }
    }
    person.endPauses();
}

void resumeJobs(Stage& stage, const QString& url) {
    Operator(stage, url).resumeAll();
}

} // namespace solocron::faults
