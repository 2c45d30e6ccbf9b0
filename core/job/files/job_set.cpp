#include "job/files/job_set.h"

#include "base/error.h"
#include "job/files/contention.h"
#include "job/files/job_file.h"
#include "schedule/wording.h"

#include <QHash>

namespace solocron {
namespace {

class SetCheck {
public:
    SetCheck(const std::vector<JobPtr>& jobs, const PlaceOfJob& placeOf, const WarningSink& warn)
        : jobs_(jobs), placeOf_(placeOf), warn_(warn), states_(jobs.size(), State::Unseen) {}

    void run() {
        indexNames();
        for (size_t index = 0; index < jobs_.size(); ++index) {
            walkFrom(index);
        }
        for (const auto& [index, message] : findContention(jobs_, wallClock())) {
            warn_(about(index, message));
        }
    }

private:
    enum class State { Unseen, OnPath, Done };
    struct Step {
        size_t job;
        qsizetype nextName = 0;
    };

    QString about(size_t index, const QString& message) const {
        const QString place = placeOf_(index);
        return (place.isEmpty() ? "" : place + ": ") + "job " + inQuotes(jobs_[index]->name) + ": " + message;
    }

    void indexNames() {
        for (size_t index = 0; index < jobs_.size(); ++index) {
            if (const auto first = indexes_.constFind(jobs_[index]->name); first != indexes_.cend()) {
                const QString place = placeOf_(*first);
                throw InputError(
                    about(index, "the name is already used" + (place.isEmpty() ? "" : " at " + place)));
            }
            indexes_.insert(jobs_[index]->name, index);
        }
    }

    /// Depth first, without recursion, since a chain may be as long as the set.
    void walkFrom(size_t start) {
        enter(start);
        while (!path_.empty()) {
            Step& step = path_.back();
            const QStringList& after = jobs_[step.job]->after;
            if (step.nextName < after.size()) {
                follow(step.job, after[step.nextName++]);
            } else {
                states_[step.job] = State::Done;
                path_.pop_back();
            }
        }
    }

    void follow(size_t from, const QString& name) {
        if (const auto index = indexes_.constFind(name); index != indexes_.cend()) {
            checkSameNode(from, *jobs_[*index]);
            enter(*index);
        } else {
            warn_(about(from, "after names " + inQuotes(name) +
                                  ", which is not among these jobs; some other node must have it"));
        }
    }

    void checkSameNode(size_t index, const Job& leader) {
        const Job& job = *jobs_[index];
        if (!job.sameNode) {
            return;
        }
        for (const auto& [label, value] : job.labels.asKeyValueRange()) {
            if (leader.labels.value(label, value) != value) {
                throw InputError(
                    about(index, "same_node cannot work: no node can have both this job's label " +
                                     inQuotes(label) + " and that of " + inQuotes(leader.name)));
            }
        }
        if (leader.shards > 1 || leader.runOn == RunOn::All) {
            warn_(about(index, "same_node follows " + inQuotes(leader.name) +
                                   ", which runs on several nodes; this job runs on only one of them"));
        }
    }

    void enter(size_t index) {
        if (states_[index] == State::OnPath) {
            throw InputError(about(index, "after makes a cycle: " + cycleFrom(index)));
        }
        if (states_[index] == State::Unseen) {
            states_[index] = State::OnPath;
            path_.push_back({index});
        }
    }

    QString cycleFrom(size_t index) const {
        constexpr qsizetype shown = 20;
        QStringList names;
        for (auto step = std::ranges::find(path_, index, &Step::job); step != path_.end(); ++step) {
            names += jobs_[step->job]->name;
        }
        return names.mid(0, shown).join(" -> ") + (names.size() > shown ? " -> ... -> " : " -> ") +
               names.first();
    }

    const std::vector<JobPtr>& jobs_;
    const PlaceOfJob& placeOf_;
    const WarningSink& warn_;
    QHash<QString, size_t> indexes_;
    std::vector<State> states_;
    std::vector<Step> path_;
};

} // namespace

void checkPlacedJobs(const std::vector<JobPtr>& jobs, const PlaceOfJob& placeOf, const WarningSink& warn) {
    SetCheck(jobs, placeOf, warn).run();
}

QStringList checkJobSet(const std::vector<JobPtr>& jobs) {
    QStringList warnings;
    checkPlacedJobs(
        jobs, [](size_t) { return QString(); }, [&](const QString& warning) { warnings += warning; });
    return warnings;
}

} // namespace solocron
