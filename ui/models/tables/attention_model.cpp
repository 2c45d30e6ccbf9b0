#include "ui/models/tables/attention_model.h"

#include "base/text.h"
#include "client/diagnosis/wording.h"
#include "ui/models/summary/health.h"
#include "ui/models/summary/job_index.h"
#include "ui/models/tables/jobs_model.h"
#include "ui/models/tables/nodes_model.h"
#include "ui/models/text/words.h"

#include <map>

namespace solocron::ui {
namespace {

using client::JobStatus;
using client::NodeStatus;
using TroubleKind = Trouble::Kind;

Trouble troubleOfJob(const QString& name, const JobsModel& jobs) {
    const JobStatus* job = jobs.find(name);
    if (job == nullptr) {
        return {TroubleKind::Job,
                name,
                "Missing",
                {Glyph::Question, Tone::Bad},
                "no node has this job; add it, or change the `after` that names it"};
    }
    if (job->health == Health::Paused) {
        return {TroubleKind::Job, name, "Failing", lookOf(Health::Failing),
                "it was failing when everything was paused"};
    }
    if (job->health == Health::Retired && !job->running.empty()) {
        return {TroubleKind::Job,
                name,
                "Retired",
                {Glyph::Alert, Tone::Warning},
                "no node has it any more, and its run goes on"};
    }
    const Look look{lookOf(job->health).glyph, job->health == Health::Slow ? Tone::Warning : Tone::Bad};
    return {TroubleKind::Job, name, capitalised(nameOf(job->health)), look, job->healthReason};
}

std::optional<Trouble> troubleOfNode(const NodeStatus& node, Instant now) {
    if (node.state == client::NodeState::Silent) {
        return Trouble{TroubleKind::Node,
                       node.name,
                       "Silent node",
                       {Glyph::Server, Tone::Bad},
                       "it was last heard at " + timeText(node.seenAt, now) +
                           "; start it again, or forget it"};
    }
    if (isLive(node) && !node.error.isEmpty()) {
        return Trouble{
            TroubleKind::Node, node.name, "Node with an error", {Glyph::Server, Tone::Bad}, node.error};
    }
    if (isLive(node) && node.drained) {
        return Trouble{TroubleKind::Node,
                       node.name,
                       "Drained node",
                       {Glyph::Drain, Tone::Warning},
                       "it takes no runs until it is undrained"};
    }
    return {};
}

/// Finds the first cause of each job's trouble.
class CauseFinder {
public:
    explicit CauseFinder(const TroubleSources& sources) : jobs_(sources.jobs) {
        sources.nodes.forEach([this](const NodeStatus& node) {
            isAnyLive_ |= isLive(node);
            if (node.state == client::NodeState::Silent || (isLive(node) && node.drained)) {
                absent_.push_back(&node);
            }
        });
        std::ranges::sort(absent_, {},
                          [](const NodeStatus* node) { return std::pair(isLive(*node), node->name); });
    }

    /// Only its kind and name are set. Jobs that hold up each other are each their own cause.
    Trouble causeOf(const JobStatus& first) const {
        QVarLengthArray<const JobStatus*, 8> met;
        for (const JobStatus* job = &first; !met.contains(job);) {
            met.append(job);
            if (!isAnyLive_ && job->health == Health::Unserved) {
                return {TroubleKind::Down};
            }
            if (const NodeStatus* node = nodeBehind(*job)) {
                return {TroubleKind::Node, node->name};
            }
            const JobStatus* next = jobs_.find(job->causeJob);
            // A stuck job may also name a rival for its lock, whose own trouble is not the cause.
            if (next == nullptr || !needsAttention(next->health) ||
                (job->health == Health::Stuck && next->running.empty())) {
                return {TroubleKind::Job, job->health == Health::Blocked ? job->causeJob : job->name};
            }
            job = next;
        }
        return {TroubleKind::Job, first.name};
    }

private:
    const NodeStatus* nodeBehind(const JobStatus& job) const {
        const auto explains = [&job](const NodeStatus* node) {
            if (job.health == Health::Unserved) {
                const TextMap& labels = job.definition->labels;
                const auto hasLabel = [&](const QString& name) {
                    return node->labels.value(name) == labels[name];
                };
                return std::ranges::binary_search(node->jobs, job.name) &&
                       std::all_of(labels.keyBegin(), labels.keyEnd(), hasLabel);
            }
            const bool wasLostThere = job.health == Health::Failing && job.last &&
                                      job.last->outcome == Outcome::Lost && job.last->node == node->name;
            const bool waitsThere = (job.health == Health::Stuck || job.health == Health::Slow) &&
                                    std::ranges::count(job.running, node->name, &Run::node) > 0;
            return !isLive(*node) && (wasLostThere || waitsThere);
        };
        const auto found = std::ranges::find_if(absent_, explains);
        return found == absent_.end() ? nullptr : *found;
    }

    const JobsModel& jobs_;
    /// Silent ones first, and then drained ones.
    std::vector<const NodeStatus*> absent_;
    bool isAnyLive_ = false;
};

void addWithConsequences(Trouble cause, const JobsModel& jobs, std::vector<Trouble>& list) {
    if (cause.heldUp.isEmpty()) {
        return list.push_back(std::move(cause));
    }
    // The jobs that run straight after it come first.
    cause.heldUp.sort();
    std::ranges::stable_partition(cause.heldUp, [&](const QString& job) {
        return jobs.find(job)->definition->after.contains(cause.name);
    });
    list.push_back(cause);
    const auto placeOfNext = [&cause, first = list.size()](size_t position) {
        return SortKey{cause.place.number,
                       cause.place.text + QChar::Null + QString::number(position - first)};
    };
    const bool allFit = cause.heldUp.size() <= AttentionModel::mostRowsUnderACause;
    const QStringList shown = cause.heldUp.mid(0, AttentionModel::mostRowsUnderACause - int(!allFit));
    for (const QString& job : shown) {
        Trouble trouble = troubleOfJob(job, jobs);
        trouble.cause = cause.key();
        trouble.place = placeOfNext(list.size());
        list.push_back(std::move(trouble));
    }
    if (!allFit) {
        list.push_back({.kind = TroubleKind::More,
                        .name = cause.key(),
                        .heldUp = cause.heldUp.mid(shown.size()),
                        .cause = cause.key(),
                        .place = placeOfNext(list.size())});
    }
}

/// How bad the job's row says that it is, where that is not its health.
Health gravityOf(const JobStatus& job) {
    if (job.health == Health::Retired && !job.running.empty()) {
        return Health::Slow;
    }
    return job.health == Health::Paused ? Health::Failing : job.health;
}

/// The kinds, and the healths, are declared worst first.
SortKey placeOfCause(TroubleKind kind, const QString& name, const JobStatus* job) {
    return {qint64(kind) * qint64(healthNames.size()) + qint64(job ? gravityOf(*job) : Health::Ok), name};
}

} // namespace

QString Trouble::key() const {
    static constexpr std::array kinds{"down", "paused", "node", "job", "alert", "more"};
    return QString(kinds.at(size_t(kind))) + ' ' + name;
}

std::vector<Trouble> clusterTroubles(const TroubleSources& sources, Instant now) {
    std::vector<Trouble> troubles;
    bool isAnyLive = false;
    sources.nodes.forEach([&](const NodeStatus& node) {
        isAnyLive |= isLive(node);
        if (const std::optional<Trouble> trouble = troubleOfNode(node, now)) {
            troubles.push_back(*trouble);
        }
    });
    if (!isAnyLive) {
        troubles.push_back({TroubleKind::Down,
                            {},
                            "No node is running",
                            {Glyph::Alert, Tone::Bad},
                            "nothing runs until one does; start one with `solocron node`"});
    }
    if (sources.namespacePause) {
        troubles.push_back({TroubleKind::Paused,
                            {},
                            "Everything is paused",
                            {Glyph::PauseAll, Tone::Warning},
                            pauseText(*sources.namespacePause, now)});
    }
    std::map<QString, QStringList> alerts;
    for (const client::StatusItem& alert : sources.undeliveredAlerts) {
        alerts[alert.name] += client::sentence(alert.reason);
    }
    for (const auto& [job, reasons] : alerts) {
        troubles.push_back(
            {TroubleKind::Alert, job, "Undelivered alert", {Glyph::Alert, Tone::Warning}, reasons.join(' ')});
    }
    return troubles;
}

std::vector<Trouble> troublesByCause(const TroubleSources& sources, Instant now) {
    QHash<QString, Trouble> causes;
    for (const Trouble& trouble : clusterTroubles(sources, now)) {
        causes.insert(trouble.key(), trouble);
    }
    // There may be thousands of jobs that are their own cause, so those get no key and no entry above.
    std::vector<std::pair<SortKey, Trouble*>> worstFirst;
    QSet<QString> causingJobs;
    const CauseFinder finder(sources);
    for (const QString& name : sources.index.troubled()) {
        const JobStatus* job = sources.jobs.find(name);
        const Trouble found = finder.causeOf(*job);
        if (found.kind == TroubleKind::Job && found.name == name) {
            worstFirst.emplace_back(placeOfCause(found.kind, name, job), nullptr);
            continue;
        }
        auto cause = causes.find(found.key());
        if (cause == causes.end()) {
            cause = causes.insert(found.key(), troubleOfJob(found.name, sources.jobs));
            causingJobs.insert(found.name);
        }
        cause->heldUp.append(name);
    }
    std::erase_if(worstFirst, [&](const auto& each) { return causingJobs.contains(each.first.text); });
    for (Trouble& cause : causes) {
        const JobStatus* job = cause.kind == TroubleKind::Job ? sources.jobs.find(cause.name) : nullptr;
        cause.heldUp.removeIf([&](const QString& name) { return causingJobs.contains(name); });
        if (cause.look.glyph != Glyph::Drain || !cause.heldUp.isEmpty()) {
            worstFirst.emplace_back(placeOfCause(cause.kind, cause.name, job), &cause);
        }
    }
    std::ranges::sort(worstFirst, {},
                      [](const auto& each) { return std::tie(each.first.number, each.first.text); });
    std::vector<Trouble> list;
    list.reserve(worstFirst.size());
    for (auto& [place, listed] : worstFirst) {
        Trouble cause = listed != nullptr ? std::move(*listed) : troubleOfJob(place.text, sources.jobs);
        cause.place = std::move(place);
        addWithConsequences(std::move(cause), sources.jobs, list);
    }
    return list;
}

AttentionModel::AttentionModel(const Clock& clock)
    : RowModel({{"Needs attention", 115}, {"Why", 155}}, clock) {}

Cell AttentionModel::cell(const Trouble& trouble, int column) const {
    if (trouble.kind == TroubleKind::More) {
        return {.text = column == NameColumn ? "and " + countText(trouble.heldUp.size(), "more job")
                                             : oneLine(client::listed(trouble.heldUp)),
                .look = {Glyph::None, Tone::Muted},
                .tinted = true};
    }
    if (column == ReasonColumn) {
        static const QRegularExpression breakPoint("[:;] ");
        const QString reason = capitalised(forWindow(trouble.reason, now()));
        const qsizetype end = reason.indexOf(breakPoint);
        return {oneLine(reason.left(end)),
                end < 0 ? QString() : oneLine(reason.mid(end + 2)),
                {Glyph::None, Tone::Muted},
                !trouble.isFirstCause()};
    }
    const QString heldUp =
        trouble.heldUp.isEmpty() ? QString() : "holds up " + countText(trouble.heldUp.size(), "job");
    return {.text = trouble.name.isEmpty() ? trouble.condition : oneLine(trouble.name),
            .detail = dotted({trouble.name.isEmpty() ? QString() : trouble.condition, heldUp}),
            .look = trouble.look,
            .strong = trouble.isFirstCause()};
}

QString AttentionModel::searchText(const Trouble& trouble) const {
    return dotted(
        {trouble.name, trouble.condition, forWindow(trouble.reason, now()), trouble.heldUp.join(' ')});
}

} // namespace solocron::ui
