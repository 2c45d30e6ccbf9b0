#include "client/diagnosis/why.h"

#include "client/diagnosis/judgement.h"
#include "client/diagnosis/wording.h"

namespace solocron::client {
namespace {

QString tellPause(const Situation& situation) {
    const JobStatus& job = situation.job;
    if (!job.pause) {
        return {};
    }
    const Pause& pause = *job.pause;
    QString text = QString(pause.wholeNamespace ? "the whole namespace" : "it") + " has been paused since " +
                   moment(pause.from, situation.now());
    text += pause.by.isEmpty() ? QString() : " by " + pause.by;
    text += pause.reason.isEmpty() ? QString() : " (\"" + pause.reason + "\")";
    text += pause.until ? ", until " + moment(*pause.until, situation.now()) : QString();
    const bool both =
        !pause.wholeNamespace && pauseHolding(situation.fleet.meta.pause, situation.now(), true);
    return text + QString("; `solocron resume %1` ends that").arg(pause.wholeNamespace ? "--all" : job.name) +
           (both ? ", but the whole namespace is paused too" : "");
}

QString tellUnserved(const Situation& situation) {
    const JobStatus& job = situation.job;
    if (job.eligibleNodes > 0) {
        return {};
    }
    return QString("it is unserved, as %1; %2")
        .arg(unservedReason(job, situation.fleet), remedyForUnserved(job, situation.fleet));
}

QString tellRecovery(const Situation& situation) {
    const auto until = situation.fleet.meta.recoveryUntil;
    if (!until || *until <= situation.now()) {
        return {};
    }
    return QString("Redis was wiped, restarted or failed over, so claims wait up to %1 for the nodes to "
                   "report back")
        .arg(roughly(*until - situation.now()));
}

QString tellFullNodes(const Situation& situation) {
    QStringList full;
    for (const Member& member : situation.fleet.members) {
        if (member.isEligible(situation.job.name, situation.job.digest) && member.record.slots > 0 &&
            member.record.running >= member.record.slots) {
            full += member.record.name;
        }
    }
    const bool allFull = !full.isEmpty() && full.size() == situation.job.eligibleNodes;
    return allFull ? "every slot is taken on the nodes that could run it: " + listed(full) : QString();
}

QString tellNodeError(const Situation& situation) {
    for (const Member& member : situation.fleet.members) {
        if (!member.record.error.isEmpty() && member.isEligible(situation.job.name, situation.job.digest)) {
            return QString("node %1 reports: %2").arg(member.record.name, member.record.error);
        }
    }
    return {};
}

QString tellLock(const Situation& situation) {
    for (const LockStatus& lock : situation.locks) {
        const QString end = lock.ttl ? "for another " + roughly(*lock.ttl) : "with no expiry";
        if (lock.kind == LockKind::Lease && lock.holderAlive == false) {
            return QString("its lease is held by %1, which is silent, %2; the run is then recorded as lost")
                .arg(lock.holder, end);
        }
        const bool own = lock.kind == LockKind::Lock && lock.job == situation.job.name;
        const bool endsInTime =
            lock.ttl && situation.job.nextAt && lock.readAt + *lock.ttl < *situation.job.nextAt;
        if (lock.kind == LockKind::Lease || (own && (endsInTime || !situation.job.running.empty()))) {
            continue;
        }
        QString holder = lock.kind != LockKind::Lock ? "another program"
                         : lock.job.isEmpty()        ? "a command"
                         : own                       ? "its own last run"
                                                     : "the job " + lock.job;
        holder += lock.holder.isEmpty() ? QString() : " on " + lock.holder;
        return QString("its lock %1 in database %2 is held by %3 %4, and firings are skipped while it is%5")
            .arg(QString::fromUtf8(lock.key), QString::number(lock.db), holder, end,
                 lock.ttl ? "" : "; `solocron locks` shows its value and `solocron unlock` frees it");
    }
    return {};
}

QString tellGroup(const Situation& situation) {
    const std::optional<GroupStatus>& group = situation.group;
    const bool wantsPlace = situation.job.queued > 0 || situation.job.running.empty();
    if (!group || !wantsPlace || std::ssize(group->holders) < group->limit) {
        return {};
    }
    QStringList holders;
    for (const GroupStatus::Holder& holder : group->holders) {
        holders += QString("%1 (run %2 on %3, %4 so far)")
                       .arg(holder.job, holder.runId, holder.node, roughly(situation.now() - holder.since));
    }
    const qsizetype place = group->waiting.indexOf(situation.job.name);
    const QString turn = place < 0    ? QString()
                         : place == 0 ? "; it is first in line"
                                      : "; it is in line behind " + listed(group->waiting.first(place));
    return QString("its group %1, with a limit of %2, is held by %3%4")
        .arg(group->name, QString::number(group->limit), listed(holders, 5), turn);
}

QString tellOverlap(const Situation& situation) {
    const JobStatus& job = situation.job;
    if (job.definition->schedule.fixedDelay() || job.healthReason.startsWith("firings are skipped behind")) {
        return {};
    }
    const auto holding = std::ranges::find_if(
        job.running, [](const Run& each) { return !each.reason.startsWith("its lease"); });
    if (holding == job.running.end() || job.definition->overlap == Overlap::Allow) {
        return {};
    }
    const Run& run = *holding;
    const QString effect = job.definition->overlap == Overlap::Skip    ? "new firings are skipped"
                           : job.definition->overlap == Overlap::Queue ? "one new firing waits"
                                                                       : "a new firing cancels it";
    return QString("while run %1 goes on (%2 so far, on %3), %4")
        .arg(run.id, roughly(situation.now() - run.startedAt.value_or(situation.now())), run.node, effect);
}

/// A running run has a reason only if its lease or lock was freed.
QString tellFreedRun(const Situation& situation) {
    const auto& running = situation.job.running;
    const auto run = std::ranges::find_if(running, [](const Run& each) { return !each.reason.isEmpty(); });
    return run == running.end()
               ? QString()
               : QString("run %1 is still going on %2, but %3").arg(run->id, run->node, run->reason);
}

QString tellObstacle(const Member* member, const JobStatus& job) {
    if (member == nullptr) {
        return "is gone";
    }
    const auto entry = member->table->entries.constFind(job.name);
    if (entry != member->table->entries.cend()) {
        return obstacleOf(*member, *entry, job);
    }
    return member->takesWork() ? "does not have the job" : obstacleOf(*member, {.labelsMatch = true}, job);
}

QString tellQueue(const Situation& situation) {
    if (!situation.firstQueued) {
        return {};
    }
    const Run& run = *situation.firstQueued;
    const Member* only = situation.fleet.find(run.node);
    QString text =
        counted(situation.job.queued, "run") + (situation.job.queued == 1 ? " is queued" : " are queued");
    text += run.reason.isEmpty() ? QString() : " because " + run.reason;
    if (run.readyAt && *run.readyAt > situation.now()) {
        return text +
               QString("; %1 may start at %2")
                   .arg(run.attempt > 1 ? "the retry" : "the first", moment(*run.readyAt, situation.now()));
    }
    if (!run.node.isEmpty() && (only == nullptr || !only->isEligible(run.job, situation.job.digest))) {
        return text + QString(", waiting for %1, which %2").arg(run.node, tellObstacle(only, situation.job));
    }
    return text;
}

/// The other clauses already tell of a pause and of missing nodes.
QString tellHealth(const Situation& situation) {
    const JobStatus& job = situation.job;
    if (job.health == Health::Failing) {
        return job.queued > 0
                   ? "it is failing"
                   : QString("it is failing; `solocron rerun %1` runs that firing again").arg(job.name);
    }
    if (job.health != Health::Stuck && job.health != Health::Blocked && job.health != Health::Slow) {
        return {};
    }
    // Other clauses give this advice, and better.
    const QString reason = job.healthReason.section(QString("; `solocron why %1` says").arg(job.name), 0, 0)
                               .section("; `solocron locks`", 0, 0);
    return QString("it is %1: %2").arg(nameOf(job.health), reason);
}

QString tellOverdue(const Situation& situation) {
    return situation.job.overdue ? "it is overdue: " + situation.job.overdueReason : QString();
}

/// The cursor of a @delay job says when it fires only while the job is at rest.
QString tellNextAfterDelay(const Situation& situation) {
    const JobStatus& job = situation.job;
    const QString delay = roughly(*job.definition->schedule.fixedDelay());
    if (job.pause) {
        return "the next firing comes within " + delay + " of the end of the pause";
    }
    if (!job.running.empty()) {
        const Run& run = job.running.front();
        return QString("the next firing comes %1 after run %2 on %3 has ended").arg(delay, run.id, run.node);
    }
    if (const auto& run = situation.firstQueued;
        run && (run->attempt > 1 || run->readyAt <= situation.now())) {
        return "the next firing comes " + delay + " after the queued run has ended";
    }
    const auto next = job.nextAt ? job.definition->schedule.allowedFrom(*job.nextAt) : std::nullopt;
    return next ? "the next firing is at " + moment(*next, situation.now())
                : "its schedule has no more firings";
}

QString tellNext(const Situation& situation) {
    const JobStatus& job = situation.job;
    QStringList ways;
    if (job.definition->schedule.fixedDelay()) {
        ways += tellNextAfterDelay(situation);
    } else if (!job.schedule.isEmpty()) {
        const Instant free = job.pause ? job.pause->until.value_or(situation.now()) - 1ms : situation.now();
        const auto next = job.nextAt && *job.nextAt > free ? job.nextAt : job.definition->schedule.next(free);
        if (!next) {
            ways += "its schedule has no more firings";
        } else if (!job.pause || job.pause->until) {
            ways += "the next firing is at " + moment(*next, situation.now());
        }
    }
    if (!situation.awaited.isEmpty()) {
        ways += QString("it runs once %1 %2 succeeded")
                    .arg(listed(situation.awaited, 5), situation.awaited.size() == 1 ? "has" : "have");
    }
    if (job.schedule.isEmpty() && job.definition->after.isEmpty()) {
        ways += "it has no schedule, and runs only when triggered";
    }
    return ways.join(", and ");
}

} // namespace

QString explainPresent(const Situation& situation) {
    if (situation.job.state == JobState::Retired) {
        return sentence(QString("it is retired, as every node that had it has dropped it or is gone; put it "
                                "back in a job file, "
                                "or delete its records with `solocron forget %1`")
                            .arg(situation.job.name));
    }
    QStringList clauses;
    for (const auto tell : {tellPause, tellUnserved, tellRecovery, tellLock, tellFreedRun, tellOverlap,
                            tellQueue, tellGroup, tellFullNodes, tellNodeError}) {
        clauses += tell(situation);
    }
    clauses.removeAll(QString());
    const QString next = tellNext(situation);
    const bool isHeldBack = situation.job.health == Health::Stuck || situation.job.health == Health::Blocked;
    if (clauses.isEmpty() && situation.awaited.isEmpty() && !isHeldBack) {
        clauses += next.isEmpty() ? "nothing holds it back" : "nothing holds it back; " + next;
    } else {
        clauses += next;
    }
    clauses.prepend(tellHealth(situation));
    clauses += tellOverdue(situation);
    clauses.removeAll(QString());
    std::ranges::transform(clauses, clauses.begin(), sentence);
    return clauses.join(' ');
}

} // namespace solocron::client
