#include "ui/models/tables/locks_model.h"

#include "client/activity.h"
#include "ui/models/summary/job_index.h"
#include "ui/models/tables/jobs_model.h"

namespace solocron::ui {
namespace {

using client::LockKind;
using client::LockStatus;

constexpr qsizetype mostLingeringKeys = 200;
constexpr size_t mostSeenHolders = 300;

/// What follows "lease:" in its key: the job, the part and, where runs may overlap, the run's id.
QStringList leasePathOf(const LockStatus& lock) {
    return QString::fromUtf8(lock.key).section("}:lease:", 1).split('/');
}

/// The row of a lock or group that a job names and nobody has.
LockRow unusedRow(const QString& key, const Job& job, int database) {
    LockRow row;
    row.isFree = true;
    if (job.group && key == groupRowKey(job.group->name)) {
        row.kind = LockKind::Group;
        row.group = {.name = job.group->name, .limit = job.group->limit};
    } else {
        row.kind = LockKind::Lock;
        row.key = job.lock->key.toUtf8();
        row.db = job.lock->db.value_or(database);
    }
    return row;
}

} // namespace

bool isOurs(const LockStatus& lock) {
    return lock.kind == LockKind::Lease || lock.kind == LockKind::Lock;
}

std::vector<Run> runsHolding(const LockStatus& lock, const JobsModel& jobs) {
    std::vector<Run> runs;
    const auto add = [&](const QString& name, auto holds) {
        if (const client::JobStatus* job = jobs.find(name)) {
            std::ranges::copy_if(job->running, std::back_inserter(runs), holds);
        }
    };
    if (lock.group) {
        for (const client::GroupStatus::Holder& holder : lock.group->holders) {
            add(holder.job, [&](const Run& run) { return run.id == holder.runId; });
        }
    } else if (lock.fencingToken) {
        add(lock.job, [&](const Run& run) { return run.fencingToken == lock.fencingToken; });
    }
    return runs;
}

LocksModel::LocksModel(const Clock& clock, const JobsModel& jobs, const NodesModel& nodes,
                       const JobIndex& index)
    : RowModel({{"Key", 220},
                {"Holder", 365},
                {"Value", 280},
                {"Fencing token", 160},
                {"Time to live", 185},
                {"Last 5 minutes, and who waits", 330}},
               clock),
      jobs_(jobs), nodes_(nodes), index_(index) {}

QString LocksModel::keyOf(const LockRow& lock) const {
    return lock.group ? groupRowKey(lock.group->name) : lockRowKey(lock.key, lock.db);
}

void LocksModel::setLocks(const std::vector<LockStatus>& locks) {
    std::vector<LockRow> changed;
    QStringList removed;
    QSet<QString> freed = std::exchange(held_, {});
    for (const LockStatus& lock : locks) {
        const QString key = keyOf(changed.emplace_back(heldRow(lock)));
        held_.insert(key);
        freed.remove(key);
        lingering_.remove(key);
    }
    for (const QString& key : std::as_const(freed)) {
        const LockRow& lock = *find(key);
        const bool mayReturn =
            lock.kind == LockKind::Lease ? leasePathOf(lock).size() < 3 : now() >= foreignLingerFrom_;
        if (index_.sharers().contains(key)) {
            changed.push_back(freedRow(lock));
        } else if (mayReturn && lingering_.size() < mostLingeringKeys) {
            changed.push_back(freedRow(lock));
            lingering_.insert(key, now());
        } else {
            removed.append(key);
        }
    }
    for (auto free = lingering_.begin(); free != lingering_.end();) {
        if (now() - *free > lockHistorySpan) {
            removed.append(free.key());
            free = lingering_.erase(free);
        } else {
            ++free;
        }
    }
    followDefinitions(changed, removed);
    merge(std::move(changed), removed);
}

LockRow LocksModel::heldRow(const LockStatus& lock) const {
    LockRow row{lock};
    const LockRow* before = find(keyOf(row));
    const bool isSame = before != nullptr && !before->isFree && before->value == lock.value;
    row.length = std::max({lock.length, lock.ttl, isSame ? before->length : std::nullopt});
    if (before != nullptr) {
        row.seen = isSame ? before->seen : freedRow(*before).seen;
    }
    if (!isSame && !lock.group && !lock.fencingToken) {
        row.seen.push_back({lock.holder, std::min(now(), lock.takenAt.value_or(now()))});
    }
    return row;
}

LockRow LocksModel::freedRow(const LockRow& lock) const {
    LockRow row{{.key = lock.key, .db = lock.db, .kind = lock.kind}, true, lock.seen};
    row.job = lock.kind == LockKind::Lease ? lock.job : QString();
    if (lock.group) {
        row.group = {.name = lock.group->name, .limit = lock.group->limit};
    }
    if (!row.seen.empty() && !row.seen.back().until) {
        row.seen.back().until = now();
    }
    if (row.seen.size() >= mostSeenHolders) {
        row.seen.erase(row.seen.begin());
    }
    return row;
}

/// Gives each lock and group that a job names a row, and takes away the free rows of those that none does.
void LocksModel::followDefinitions(std::vector<LockRow>& changed, QStringList& removed) {
    if (std::exchange(definitionRevision_, index_.definitionRevision()) == index_.definitionRevision()) {
        return;
    }
    for (const auto& [key, users] : index_.sharers().asKeyValueRange()) {
        lingering_.remove(key);
        removed.removeOne(key);
        if (!held_.contains(key) && find(key) == nullptr) {
            changed.push_back(unusedRow(key, *jobs_.find(*users.begin())->definition, index_.database()));
        }
    }
    forEach([&](const LockRow& lock) {
        const QString key = keyOf(lock);
        if (lock.isFree && !held_.contains(key) && !lingering_.contains(key) &&
            !index_.sharers().contains(key)) {
            removed.append(key);
        }
    });
}

void LocksModel::forgetForeignKeys() {
    foreignLingerFrom_ = now() + 3s;
    QStringList foreign = lingering_.keys();
    foreign.removeIf([this](const QString& key) { return find(key)->kind == LockKind::Lease; });
    for (const QString& key : foreign) {
        lingering_.remove(key);
    }
    merge({}, foreign);
}

void LocksModel::clear() {
    held_.clear();
    lingering_.clear();
    replace({});
}

QStringList LocksModel::jobsUsing(const LockRow& lock) const {
    QStringList jobs =
        lock.kind == LockKind::Lease ? QStringList{lock.job} : index_.sharers().value(keyOf(lock)).values();
    jobs.removeIf([this](const QString& job) { return jobs_.find(job) == nullptr; });
    jobs.sort();
    return jobs;
}

std::vector<Tenure> LocksModel::tenuresOf(const LockRow& lock, const std::vector<const Run*>& runs) const {
    const QStringList jobs = jobsUsing(lock);
    const QStringList path = lock.kind == LockKind::Lease ? leasePathOf(lock) : QStringList();
    const auto heldIt = [&](const Run& run) {
        const bool fitsLease =
            path.isEmpty() || (run.part == path.value(1) && run.id == path.value(2, run.id));
        return run.startedAt && run.outcome != Outcome::Skipped && fitsLease &&
               std::ranges::binary_search(jobs, run.job);
    };
    std::vector<Tenure> tenures = lock.seen;
    for (const Run* run : runs) {
        if (heldIt(*run)) {
            const auto& named = jobs_.find(run->job)->definition->lock;
            const Duration hold = named && path.isEmpty() && !lock.group ? named->hold : 0ms;
            const auto until = run->finishedAt
                                   ? std::optional(std::max(*run->finishedAt, *run->startedAt + hold))
                                   : std::nullopt;
            tenures.push_back({run->node, *run->startedAt, until, *run});
        }
    }
    std::erase_if(tenures,
                  [this](const Tenure& each) { return each.until && now() - *each.until > lockHistorySpan; });
    std::ranges::stable_sort(tenures, {}, &Tenure::from);
    return tenures;
}

QStringList LocksModel::waitingFor(const LockRow& lock) const {
    if (lock.isFree || lock.group) {
        return lock.group ? lock.group->waiting : QStringList();
    }
    QStringList jobs = jobsUsing(lock);
    jobs.removeIf([this](const QString& job) { return jobs_.find(job)->queued == 0; });
    return jobs;
}

} // namespace solocron::ui
