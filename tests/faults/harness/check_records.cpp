#include "faults/harness/checker.h"

#include <map>
#include <set>

namespace solocron::faults {
namespace {

/// All that is known of one attempt.
struct Account {
    std::vector<const Start*> starts;
    /// The last that covers it, and that one's era.
    const Record* record = nullptr;
    size_t era = 0;
    /// The last that had it queued or running when Redis forgot, and that one's era.
    const Record* open = nullptr;
    size_t openEra = 0;
    /// Some record says that it ended, and not in a late correction.
    bool endedInTime = false;

    bool isKnown() const { return !starts.empty() || record != nullptr || open != nullptr; }
};

/// Such a record says only that nobody knew. The node that ran the firing may come back and know better.
bool isDoubt(const Record& record) {
    return record.outcome == "lost" && record.reason.startsWith("Redis may have forgotten");
}

class RecordChecker {
public:
    RecordChecker(const History& history, Findings& findings)
        : history_(history), findings_(findings), conditions_(history), trial_(history.all("trial").back()) {
        trial_.to = RedisTime(history).reachedBy(trial_.to);
        for (const Start& start : history.starts) {
            accounts_[Attempt::of(start)].starts.push_back(&start);
        }
        for (size_t era = 0; era < history.eras.size(); ++era) {
            for (const Record& record : history.eras[era]) {
                enter(record, era);
            }
        }
    }

    void check() {
        for (const JobSpec& job : history_.jobs) {
            const Instant first =
                job.period > 0ms ? trial_.from - trial_.from.time_since_epoch() % job.period : trial_.to;
            for (Instant at = first + job.period; at < trial_.to; at += job.period) {
                requireFiring(job, at);
            }
        }
        for (const Event& trigger : history_.all("trigger")) {
            requireFiring(history_.jobs[trigger.subject], trigger.from);
        }
        checkDemands();
        // A copy, since looking for what follows from an account adds to them.
        for (const auto& [attempt, account] : std::map(accounts_)) {
            if (attempt.scheduledAt < trial_.to) {
                checkTruth(attempt, account);
                checkSequels(attempt, account);
            }
        }
    }

private:
    void checkDemands() {
        for (const Event& demand : history_.all("demand")) {
            if (demand.from < trial_.to) {
                requireFiring(history_.jobs[demand.subject], demand.from);
            }
        }
        const std::vector<Event> losses = history_.all("loss");
        for (const Event& reuse : history_.all("key_reused")) {
            const auto cameBetween = [&](const Event& loss) {
                return loss.from <= reuse.to && reuse.from <= loss.to;
            };
            findings_.add("key", std::ranges::any_of(losses, cameBetween) ? "key_forgotten" : "",
                          reuse.subject + " was given to a second run");
        }
    }

    void enter(const Record& record, size_t era) {
        const JobSpec job = history_.jobs[record.job];
        const Duration step = std::max(job.period, 1ms);
        if (record.first + (record.count - 1) * step != record.last) {
            findings_.add("false record", {}, "the count of " + record.id + " does not fit its times");
        }
        const int parts = record.part.isEmpty() ? job.shards : 1;
        for (Instant at = record.first; at <= record.last; at += step) {
            for (int shard = 0; shard < parts; ++shard) {
                enter({job.name, at, parts > 1 ? QString::number(shard) : record.part, record.attempt},
                      record, era);
            }
        }
    }

    void enter(const Attempt& attempt, const Record& record, size_t era) {
        Account& account = accounts_[attempt];
        if (!record.isFinal()) {
            // A rollback can queue a run again that has started.
            const bool isStale =
                record.outcome == "queued" && !account.starts.empty() && account.open != nullptr;
            if (era + 1 < history_.eras.size() && !isStale) {
                account.open = &record;
                account.openEra = era;
            }
            return;
        }
        account.endedInTime = account.endedInTime || (!record.isLate && record.outcome != "lost");
        const Record* other = account.era == era ? account.record : nullptr;
        if (other != nullptr && !isDoubt(*other) && !isDoubt(record) && doubled_.insert(attempt).second) {
            findings_.add(
                "two records", limitOn(account),
                QString("%1 is %2 (%3) and %4 (%5)")
                    .arg(attempt.text(), other->outcome, other->reason, record.outcome, record.reason));
        }
        if (account.record == nullptr || !isDoubt(record)) {
            account.record = &record;
            account.era = era;
        }
    }

    QString limitOn(const Account& account) const {
        return account.starts.empty() ? QString()
                                      : conditions_.forRepeat(*account.starts.front(), Instant::max());
    }

    QString limitOnVanishing(const Account& account) const {
        const Start* start = account.starts.empty() ? nullptr : account.starts.back();
        return account.open == nullptr ? QString()
                                       : conditions_.forVanished(*account.open, account.openEra, start);
    }

    /// A run fails without starting if Redis refuses to set its lock.
    bool wasRefusedItsLock(const Record& record) const {
        return record.reason.startsWith("cannot take the lock") && conditions_.wasRefusing(record);
    }

    void requireFiring(const JobSpec& job, Instant at) {
        ++findings_.figures[""]["firings"];
        if (job.onAllNodes || job.changesParts) {
            requireRecordedParts(job, at);
            return;
        }
        for (int shard = 0; shard < job.shards; ++shard) {
            require({job.name, at, job.shards > 1 ? QString::number(shard) : QString()});
        }
    }

    /// Only the records say how many nodes were eligible, or which definition was in force.
    void requireRecordedParts(const JobSpec& job, Instant at) {
        int parts = 1;
        int known = 0;
        for (auto part = accounts_.lower_bound({job.name, at});
             part != accounts_.end() && part->first.scheduledAt == at && part->first.job == job.name;
             ++part) {
            const Record* record = part->second.record;
            parts = record != nullptr && record->count == 1 ? std::max(parts, record->parts) : parts;
            known += part->second.isKnown() ? 1 : 0;
            require(part->first);
        }
        if (known < parts) {
            findings_.add("unaccounted", conditions_.forGap(job.name, at),
                          Attempt{job.name, at}.text() + " lacks a part");
        }
    }

    void require(const Attempt& attempt) {
        const Account& account = accounts_[attempt];
        if (!account.starts.empty() || account.record != nullptr) {
            ++findings_.figures["accounted_as"][account.starts.empty() ? account.record->outcome : "ran"];
        } else {
            findings_.add("unaccounted",
                          account.open != nullptr ? limitOnVanishing(account)
                                                  : conditions_.forGap(attempt.job, attempt.scheduledAt),
                          attempt.text() + " neither ran nor has a record");
        }
    }

    void checkTruth(const Attempt& attempt, const Account& account) {
        const Record* record = account.record;
        if (record == nullptr) {
            if (!account.starts.empty()) {
                findings_.add("unaccounted", limitOnVanishing(account),
                              describe(*account.starts.front()) + " has no record");
            }
            return;
        }
        const auto start = std::ranges::find(account.starts, record->token, &Start::token);
        const std::optional<int> exitCode = start == account.starts.end() ? std::nullopt : (*start)->exitCode;
        const QString text = QString("%1 is %2 (%3)").arg(attempt.text(), record->outcome, record->reason);
        if ((record->outcome == "skipped" || record->outcome == "missed") && !account.starts.empty()) {
            findings_.add("false record", limitOn(account),
                          text + ", but ran: " + describe(*account.starts.front()));
        } else if ((record->outcome == "succeeded" && exitCode != 0) ||
                   (record->outcome == "failed" && exitCode != 1 &&
                    !(start == account.starts.end() && wasRefusedItsLock(*record)))) {
            findings_.add("false record", {}, text + ", but did not end so");
        }
    }

    /// A retry, a rerun or the jobs after it are queued by the step that writes the record, unless it is
    /// late.
    void checkSequels(const Attempt& attempt, const Account& account) {
        if (account.record == nullptr) {
            return;
        }
        for (const Attempt& sequel : sequelsOf(attempt, *account.record)) {
            if (!account.record->isLate) {
                require(sequel);
            } else if (!account.endedInTime && accounts_[sequel].isKnown()) {
                findings_.add("late", {}, sequel.text() + " follows the late record of " + attempt.text());
            }
        }
    }

    std::vector<Attempt> sequelsOf(const Attempt& attempt, const Record& record) const {
        std::vector<Attempt> sequels;
        const JobSpec job = history_.jobs[attempt.job];
        const bool isRerun =
            job.rerunsLost && !record.isLate && record.reason.startsWith("its node") && attempt.number <= 3;
        if (isRerun || (record.outcome == "failed" && attempt.number <= job.failures)) {
            sequels.push_back({attempt.job, attempt.scheduledAt, attempt.part, attempt.number + 1});
        }
        if (record.outcome == "succeeded" && job.name == "leader") {
            for (const JobSpec& follower : history_.jobs) {
                if (follower.leader == job.name) {
                    sequels.push_back({follower.name, attempt.scheduledAt});
                }
            }
        }
        return sequels;
    }

    const History& history_;
    Findings& findings_;
    Conditions conditions_;
    Event trial_;
    std::map<Attempt, Account> accounts_;
    std::set<Attempt> doubled_;
};

} // namespace

void checkRecords(const History& history, Findings& findings) {
    if (!history.eras.empty()) {
        RecordChecker(history, findings).check();
    }
}

} // namespace solocron::faults
