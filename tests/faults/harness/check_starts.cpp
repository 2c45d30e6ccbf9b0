#include "faults/harness/checker.h"

#include <map>

namespace solocron::faults {
namespace {

/// Reads the starts in the order in which they happened.
class StartChecker {
public:
    StartChecker(const History& history, Findings& findings)
        : history_(history), findings_(findings), conditions_(history), redisTime_(history),
          pauses_(history.all("pause")) {
        for (const Start& start : history.starts) {
            if (!byToken_.emplace(start.token, &start).second) {
                findings_.add("token", {}, describe(start) + " has the token of another run");
            }
        }
    }

    void check(const Start& start) {
        const JobSpec job = history_.jobs[start.job];
        if (redisTime_.reachedBy(start.at) < start.scheduledAt || start.claimedAt() < start.scheduledAt) {
            findings_.add("early", {}, describe(start));
        }
        checkOnce(start);
        if (job.groupLimit > 0) {
            checkGroup(start, job);
        } else {
            std::ranges::for_each(start.met, [&](qint64 token) { checkMeeting(start, token, job); });
        }
        checkPauses(start);
        if (!start.mayOverlap) {
            checkToken(start);
        }
        if (!job.leader.isEmpty()) {
            checkLeader(start, job);
        }
    }

private:
    void checkOnce(const Start& start) {
        const auto [earlier, isFirst] = started_.emplace(Attempt::of(start), &start);
        if (!isFirst) {
            const Start& first = *std::exchange(earlier->second, &start);
            findings_.add("twice", limitOnRepeat(first, start),
                          describe(start) + " repeats " + describe(first));
        }
        if (start.layout.isEmpty()) {
            return;
        }
        const Start& first = *divided_.try_emplace({start.job, start.scheduledAt}, &start).first->second;
        if (first.layout != start.layout) {
            findings_.add("twice", conditions_.forRepeat(first, start.at),
                          describe(start) + " divides anew the firing of " + describe(first));
        }
    }

    /// A run that follows from another is repeated with it.
    QString limitOnRepeat(const Start& first, const Start& again) {
        const QString leader = history_.jobs[first.job].leader;
        const Attempt cause = first.attempt > 1
                                  ? Attempt{first.job, first.scheduledAt, first.part, first.attempt - 1}
                                  : Attempt{leader, first.scheduledAt};
        const QString own = conditions_.forRepeat(first, again.at);
        return limits_[Attempt::of(first)] = own.isEmpty() ? limits_[cause] : own;
    }

    void checkMeeting(const Start& start, qint64 token, const JobSpec& job) {
        const auto holder = byToken_.find(token);
        if (holder == byToken_.end()) {
            // Runs of a job whose parts change may meet, and one may be killed before it has testified.
            if (!job.changesParts) {
                findings_.add("overlap", {}, describe(start) + " met a run that had only just begun");
            }
        } else if (!job.changesParts) {
            findings_.add("overlap", conditions_.forOverlap(*holder->second, start),
                          describe(start) + " met " + describe(*holder->second));
        } else if (token < start.token) {
            checkParts(*holder->second, start);
        } else {
            checkParts(start, *holder->second);
        }
    }

    /// A run that may have outlasted its lease may also have outlasted its place, so it is not counted.
    void checkGroup(const Start& start, const JobSpec& job) {
        QString excuse;
        int counted = 1;
        for (const qint64 token : start.met) {
            const auto other = byToken_.find(token);
            if (other == byToken_.end()) {
                ++counted;
                continue;
            }
            const Start& met = *other->second;
            const QString limit = met.token < start.token ? conditions_.forOverlap(met, start)
                                                          : conditions_.forOverlap(start, met);
            excuse = limit.isEmpty() ? excuse : limit;
            counted += limit.isEmpty() ? 1 : 0;
            if (met.job == start.job && met.part == start.part) {
                findings_.add("overlap", limit, describe(start) + " met " + describe(met));
            }
        }
        ++findings_.figures["group_runs_at_once"][QString::number(start.met.size() + 1)];
        if (std::ssize(start.met) >= job.groupLimit) {
            findings_.add(
                "group", counted > job.groupLimit ? QString() : excuse,
                QString("%1 met %2 others of its group").arg(describe(start)).arg(start.met.size()));
        }
    }

    /// Two runs met. The definition under which the newer was claimed says whether they may.
    void checkParts(const Start& older, const Start& newer) {
        const bool isOtherPart = older.layout == newer.layout && older.part != newer.part;
        if (newer.mayOverlap || isOtherPart || older.layout.isEmpty() || newer.layout.isEmpty()) {
            return;
        }
        const bool hasChanged = older.layout != newer.layout || older.mayOverlap;
        QString limit = conditions_.forOverlap(older, newer);
        if (limit.isEmpty() && hasChanged) {
            limit = conditions_.forChangedParts(older, newer);
        }
        findings_.add("overlap", limit,
                      QString("%1, of %2, met %3, of %4")
                          .arg(describe(newer), newer.layout, describe(older), older.layout));
    }

    void checkToken(const Start& start) {
        const Start* before = std::exchange(latest_[{start.job, start.part}], &start);
        if (before != nullptr && before->token >= start.token) {
            findings_.add("token", conditions_.forEndedLease(*before, start),
                          describe(start) + " came after " + describe(*before));
        }
    }

    void checkPauses(const Start& start) {
        for (const Event& pause : pauses_) {
            const auto covers = [&](Instant shown) {
                const RedisTime::Span span = redisTime_.when(shown, start.at);
                return pause.from < span.earliest && span.latest < pause.to;
            };
            if (pause.subject == start.job && (covers(start.scheduledAt) || covers(start.claimedAt()))) {
                findings_.add("pause", conditions_.forPause(pause, start),
                              describe(start) + QString(" in the pause from %1").arg(epochMs(pause.from)));
            }
        }
    }

    void checkLeader(const Start& start, const JobSpec& job) {
        const Attempt wanted{job.leader, start.scheduledAt};
        const auto leader = started_.find(wanted);
        if (leader == started_.end() || leader->second->exitCode != 0) {
            findings_.add("after", limits_[wanted], describe(start) + " follows no success");
        } else if (job.sameNode && leader->second->node != start.node) {
            findings_.add("after", limits_[wanted], describe(start) + " is not on its leader's node");
        }
    }

    const History& history_;
    Findings& findings_;
    Conditions conditions_;
    RedisTime redisTime_;
    std::vector<Event> pauses_;
    std::map<qint64, const Start*> byToken_;
    std::map<Attempt, const Start*> started_;
    /// The first start of each firing of a job whose parts change.
    std::map<Attempt, const Start*> divided_;
    std::map<Attempt, QString> limits_;
    std::map<std::pair<QString, QString>, const Start*> latest_;
};

} // namespace

void checkStarts(const History& history, Findings& findings) {
    StartChecker checker(history, findings);
    for (const Start& start : history.starts) {
        checker.check(start);
    }
}

} // namespace solocron::faults
