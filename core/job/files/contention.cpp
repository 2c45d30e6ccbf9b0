#include "job/files/contention.h"

#include "schedule/wording.h"

#include <QHash>

#include <map>

namespace solocron {
namespace {

void findDisputedLimits(const std::vector<JobPtr>& jobs, std::vector<Contention>& found) {
    QHash<QString, const Job*> strictest;
    for (const JobPtr& job : jobs) {
        if (job->group) {
            const Job*& known = strictest[job->group->name];
            known = known == nullptr || job->group->limit < known->group->limit ? job.get() : known;
        }
    }
    for (size_t index = 0; index < jobs.size(); ++index) {
        const std::optional<GroupSpec>& group = jobs[index]->group;
        const Job* other = group ? strictest.value(group->name) : nullptr;
        if (other != nullptr && other->group->limit < group->limit) {
            found.push_back({index, QString("it gives the group %1 a limit of %2, but %3 gives it %4; the "
                                            "smallest counts")
                                        .arg(inQuotes(group->name), QString::number(group->limit),
                                             inQuotes(other->name), QString::number(other->group->limit))});
        }
    }
}

/// Schedules are compared by their firings, since one can be written in many ways.
std::vector<Instant> comingFirings(const Schedule& schedule, Instant now) {
    constexpr size_t compared = 4;
    std::vector<Instant> firings;
    for (auto next = schedule.next(now); next && firings.size() < compared; next = schedule.next(*next)) {
        firings.push_back(*next);
    }
    return firings;
}

bool takeTurns(const Job& one, const Job& other) {
    return one.group && other.group && one.group->name == other.group->name &&
           std::min(one.group->limit, other.group->limit) == 1 && one.lock->hold == 0ms &&
           other.lock->hold == 0ms;
}

void findRacesForLocks(const std::vector<JobPtr>& jobs, Instant now, std::vector<Contention>& found) {
    std::map<std::tuple<QString, std::optional<int>, std::vector<Instant>>, const Job*> firstWith;
    for (size_t index = 0; index < jobs.size(); ++index) {
        const Job& job = *jobs[index];
        const std::vector<Instant> firings =
            job.lock ? comingFirings(job.schedule, now) : std::vector<Instant>();
        if (firings.empty()) {
            continue;
        }
        const auto [first, isNew] = firstWith.try_emplace({job.lock->key, job.lock->db, firings}, &job);
        if (!isNew && !takeTurns(job, *first->second)) {
            found.push_back(
                {index, QString("it has the schedule and the lock %1 of %2, so the same one may be "
                                "skipped every time; to make them take turns, give both "
                                "group = { name = \"...\" } in place of the lock")
                            .arg(inQuotes(job.lock->key), inQuotes(first->second->name))});
        }
    }
}

} // namespace

std::vector<Contention> findContention(const std::vector<JobPtr>& jobs, Instant now) {
    std::vector<Contention> found;
    findDisputedLimits(jobs, found);
    findRacesForLocks(jobs, now, found);
    return found;
}

} // namespace solocron
