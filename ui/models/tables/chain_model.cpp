#include "ui/models/tables/chain_model.h"

#include "client/activity.h"
#include "client/diagnosis/wording.h"
#include "ui/models/tables/jobs_model.h"
#include "ui/models/tables/runs_model.h"
#include "ui/models/text/words.h"

#include <set>

namespace solocron::ui {
namespace {

Instant lastFiringIn(const Run& run) {
    return run.lastScheduledAt.value_or(run.scheduledAt);
}

/// Takes the job's records of this firing, if it has any. A later id is a retry or a rerun.
void takeFiring(ChainRow& row, const std::vector<const Run*>& runs, Instant firing) {
    QMap<QString, const Run*> latest;
    for (const Run* run : runs) {
        const Run* known = latest.value(run->part);
        if (run->scheduledAt <= firing && firing <= lastFiringIn(*run) &&
            (known == nullptr || known->id.toLongLong() < run->id.toLongLong())) {
            latest.insert(run->part, run);
        }
    }
    for (const Run* run : std::as_const(latest)) {
        row.run = !row.run || severityRank(*run) < severityRank(row.run) ? *run : row.run;
    }
    row.parts = int(latest.size());
}

void takeEarlierFiring(ChainRow& row, const std::vector<const Run*>& runs, Instant firing) {
    std::optional<Instant> last;
    for (const Run* run : runs) {
        last = run->scheduledAt < firing && run->outcome != Outcome::Skipped
                   ? std::max(last, {run->scheduledAt})
                   : last;
    }
    if (last) {
        takeFiring(row, runs, *last);
        row.isEarlier = true;
    }
}

void noteLeader(ChainRow& row, const ChainRow& leader) {
    const bool hasEnded = leader.run && client::isFinal(leader.run->outcome);
    if (!leader.blockedBy.isEmpty() || (hasEnded && leader.run->outcome != Outcome::Succeeded)) {
        row.blockedBy = hasEnded ? leader.link.job : leader.blockedBy;
    } else if (!hasEnded) {
        row.waitsFor = leader.link.job;
    }
}

} // namespace

std::vector<Instant> firingsAmong(const std::vector<const Run*>& runs, Instant now) {
    std::set<Instant> firings;
    for (const Run* run : runs) {
        if (run->outcome != Outcome::Skipped &&
            (run->outcome != Outcome::Queued || run->scheduledAt <= now)) {
            firings.insert(lastFiringIn(*run));
        }
    }
    return {firings.rbegin(), firings.rend()};
}

ChainModel::ChainModel(const Clock& clock, const JobsModel& jobs)
    : RowModel({{"Job", 125}, {"Outcome", 100}}, clock), jobs_(jobs) {}

void ChainModel::show(const Chain& chain, const std::vector<const Run*>& runs,
                      std::optional<Instant> firing) {
    QHash<QString, std::vector<const Run*>> runsOf;
    for (const Run* run : runs) {
        runsOf[run->job].push_back(run);
    }
    std::vector<ChainRow> rows;
    QHash<QString, size_t> placeOf;
    // The jobs that have a record of the firing, and all that run after them.
    QSet<QString> reached;
    for (const ChainLink& link : chain.links) {
        ChainRow row{link, int(rows.size())};
        if (firing) {
            takeFiring(row, runsOf[link.job], *firing);
            if (row.run || std::ranges::any_of(link.leaders,
                                               [&](const QString& job) { return reached.contains(job); })) {
                reached.insert(link.job);
            } else {
                takeEarlierFiring(row, runsOf[link.job], *firing);
            }
        }
        for (const QString& leader : row.run || !firing ? QStringList() : link.leaders) {
            if (placeOf.contains(leader)) {
                noteLeader(row, rows[placeOf[leader]]);
            }
        }
        placeOf.insert(link.job, rows.size());
        rows.push_back(std::move(row));
    }
    lanes_ = chain.lanes;
    replace(std::move(rows));
}

Cell ChainModel::outcomeOf(const ChainRow& row) const {
    if (jobs_.find(row.link.job) == nullptr) {
        return {"Missing", "no node has it", {Glyph::Question, Tone::Bad}, true};
    }
    if (row.run) {
        const Run& run = *row.run;
        const std::optional<Duration> length = lengthOf(run, now());
        const QString took = !length          ? QString()
                             : run.finishedAt ? lengthText(*length)
                                              : tickingText(*length);
        const QString parts = row.parts < 2                       ? QString()
                              : run.outcome == Outcome::Succeeded ? countText(row.parts, "part")
                              : run.shard                         ? "shard " + run.part
                                                                  : oneLine(run.part);
        return {outcomeText(run),
                dotted({row.isEarlier ? "for " + timeText(run.scheduledAt, now()) : QString(), parts,
                        run.cause == Cause::Rerun ? "rerun" : "",
                        reasonText(run).isEmpty() ? took : reasonText(run)}),
                lookOf(run.outcome), run.outcome != Outcome::Succeeded};
    }
    if (!row.blockedBy.isEmpty()) {
        return {"Blocked", "by " + oneLine(row.blockedBy), lookOf(Health::Blocked), true};
    }
    return row.waitsFor.isEmpty()
               ? Cell{"No run", {}, {Glyph::Ring, Tone::Muted}, true}
               : Cell{"Waiting", "for " + oneLine(row.waitsFor), {Glyph::Clock, Tone::Muted}, true};
}

QString ChainModel::tally() const {
    QMap<QString, int> counts;
    forEach([&](const ChainRow& row) { ++counts[outcomeOf(row).text.section(" × ", 0, 0).toLower()]; });
    QStringList parts;
    for (const auto& [word, count] : counts.asKeyValueRange()) {
        parts += numberText(count) + ' ' + (word == "no run" ? "with no run" : word);
    }
    return dotted(parts);
}

Cell ChainModel::cell(const ChainRow& row, int column) const {
    if (column == OutcomeColumn) {
        return outcomeOf(row);
    }
    const client::JobStatus* job = jobs_.find(row.link.job);
    return {.text = oneLine(row.link.job),
            .detail = !row.link.leaders.isEmpty() ? "after " + oneLine(client::listed(row.link.leaders))
                      : job != nullptr            ? scheduleText(*job)
                                                  : QString(),
            .strong = true};
}

} // namespace solocron::ui
