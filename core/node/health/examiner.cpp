#include "node/health/examiner.h"

#include "client/health/examination.h"
#include "job/slowness.h"

namespace solocron::node {
namespace {

constexpr int suspectsAStep = 100;
constexpr int restsForEachWork = 9;
/// On a slow link the time goes to waiting, not to work.
constexpr Duration longestRest = 2s;

store::HealthVerdict verdictOf(const client::JobCase& jobCase) {
    const client::JobStatus& job = jobCase.job;
    return {job.name,
            job.health,
            job.healthReason,
            job.overdueReason,
            jobCase.mayPass,
            jobCase.judgedUntil < Instant::max() ? std::optional(jobCase.judgedUntil) : std::nullopt};
}

/// A job that no longer exists gets a verdict too, which ends its time as a suspect.
std::vector<store::HealthVerdict> verdictsOn(const QStringList& jobs,
                                             const client::Examination& examination) {
    std::vector<store::HealthVerdict> verdicts;
    auto jobCase = examination.cases.begin();
    for (const QString& job : jobs) {
        const bool exists = jobCase != examination.cases.end() && jobCase->job.name == job;
        verdicts.push_back(exists ? verdictOf(*jobCase++) : store::HealthVerdict{.job = job});
    }
    return verdicts;
}

} // namespace

Examiner::Examiner(Link& link, const Runs& runs, const std::function<bool()>& isSettled)
    : link_(link), runs_(runs),
      duty_(
          link, [this, isSettled] { return link_.phase.isJoined() && !link_.isAway() && isSettled(); },
          [this] { return step(); }) {}

void Examiner::observe(bool isDue) {
    noteLongRuns();
    if ((isDue || !untold_.isEmpty()) && !duty_.isBusy()) {
        duty_.runAt(restUntil_);
    }
}

void Examiner::noteLongRuns() {
    const Instant now = link_.now();
    QSet<QString> longRuns;
    for (const HeldPtr& held : runs_.all()) {
        if (held->phase == HeldRun::Phase::Going && held->job->canBeSlow &&
            now - held->run.startedAt.value_or(now) >= soonestSlow(*held->job)) {
            longRuns += held->run.id;
            if (!longRuns_.contains(held->run.id)) {
                untold_ += held->run.job;
            }
        }
    }
    longRuns_ = std::move(longRuns);
}

Task<> Examiner::step() {
    const BootTime began = BootClock::now();
    store::ExamineRequest asking{.wanted = suspectsAStep,
                                 .longRunning = untold_.values().mid(0, 5 * suspectsAStep)};
    const store::Suspects suspects = co_await store::examine(&link_.session, asking);
    for (const QString& job : std::as_const(asking.longRunning)) {
        untold_.remove(job);
    }
    if (!suspects.jobs.isEmpty()) {
        store::ExamineRequest answering{.givenAt = suspects.givenAt};
        answering.verdicts = co_await judge(suspects.jobs);
        co_await store::examine(&link_.session, answering);
    }
    const BootTime now = BootClock::now();
    const auto rest = std::min<BootClock::duration>(restsForEachWork * (now - began), longestRest);
    restUntil_ = now + (isHardPressed() ? longestRest : rest);
    if (suspects.areMoreDue || !asking.longRunning.isEmpty()) {
        duty_.runAt(restUntil_);
    }
}

/// Odd data under one job's keys fails the reading of all, so each half is then tried by itself. The nodes
/// that have that job report it.
Task<std::vector<store::HealthVerdict>> Examiner::judge(QStringList jobs) {
    std::vector<store::HealthVerdict> verdicts;
    try {
        Task<client::Examination> examining =
            store::inBulk(client::examineSome(&link_.bulkStore, &fleet_, jobs));
        const client::Examination examination = co_await examining;
        co_return verdictsOn(jobs, examination);
    } catch (const store::WrongTypeError&) {
        if (jobs.size() == 1) {
            co_return verdicts;
        }
    }
    const QStringList first = jobs.first(jobs.size() / 2);
    const QStringList second = jobs.mid(first.size());
    verdicts = co_await judge(first);
    const std::vector<store::HealthVerdict> rest = co_await judge(second);
    verdicts.insert(verdicts.end(), rest.begin(), rest.end());
    co_return verdicts;
}

} // namespace solocron::node
