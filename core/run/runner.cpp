#include "run/runner.h"

#include "base/error.h"
#include "run/callback/callback_call.h"
#include "run/callback/workers.h"
#include "run/http/http_call.h"
#include "run/process/command.h"
#include "run/room.h"
#include "run/worker/application.h"
#include "schedule/duration.h"

#include <QScopeGuard>

#include <unordered_map>

namespace solocron::run {
namespace {

constexpr BootTime notDue = BootTime::max();

Cutoff cutoffFor(const Job& job, std::optional<BootTime> deadline) {
    if (!deadline) {
        return {};
    }
    const Duration lease = shortestLease(job);
    const Duration timeToDie = std::min<Duration>(lease / 32, 250ms);
    const Duration notice = std::max(timeToDie, std::min(job.killAfter, lease / 8));
    return {.terminateAt = *deadline - notice, .killAt = *deadline - timeToDie};
}

/// The time after a length that the user chose, which may be more than the clock can hold.
BootTime fromNow(Duration length) {
    return BootClock::now() + std::min<Duration>(length, std::chrono::years(100));
}

} // namespace

/// A run whose result has not been delivered, and the rules for ending it.
struct ActiveRun {
    JobPtr job;
    Request request;
    Cutoff cutoff;
    BootTime timeoutAt = notDue;
    /// Null if it could not start, or waits for room.
    std::unique_ptr<Execution> execution;
    /// Why it waits for room; empty if it does not.
    QString lack;
    bool wasDelayed = false;
    /// Set once it has been asked to end.
    std::optional<BootTime> killAt;
    bool killed = false;
    std::optional<std::pair<Outcome, QString>> verdict;
    /// The execution had settled when it was asked to end, perhaps on a lack of room.
    std::optional<std::pair<Outcome, QString>> verdictIfUnstarted;

    void stop(Outcome outcome, const QString& reason) {
        if (killAt) {
            return;
        }
        killAt = fromNow(job->killAfter);
        if (execution ? execution->terminate() : !lack.isEmpty()) {
            verdict.emplace(outcome,
                            lack.isEmpty() ? reason : reason + ", while it waited for room: " + lack);
            if (execution) {
                execution->tellWhy(outcome, reason);
            }
        } else {
            verdictIfUnstarted.emplace(outcome, reason);
        }
    }

    void kill() {
        if (!std::exchange(killed, true) && execution) {
            execution->kill();
        }
    }

    BootTime nextDuty() const {
        if (killed) {
            return notDue;
        }
        return killAt ? std::min(*killAt, cutoff.killAt) : std::min(timeoutAt, cutoff.terminateAt);
    }

    void enforce(BootTime now) {
        while (nextDuty() <= now) {
            if (killAt) {
                kill();
            } else if (timeoutAt < cutoff.terminateAt) {
                stop(Outcome::TimedOut, "timed out after " + formatDuration(*job->timeout));
            } else {
                stop(Outcome::Lost, lostToDeadline().reason);
            }
        }
    }
};

class Runner::Impl {
public:
    Impl(const LastWill& will, Finished finished, std::function<void()> shortageChanged)
        : finished_(std::move(finished)),
          results_([this](const QString& runId, Result result) { deliver(runId, std::move(result)); }),
          guard_(will, poller_), commands_{poller_, guard_, results_},
          room_([this](const QString& runId) { attempt(runs_.at(runId)); }, std::move(shortageChanged)),
          alarm_([this] { enforceAll(); }) {}

    ~Impl() {
        if (runs_.empty() && !keepsWill) {
            guard_.dismiss();
        }
        // An application's runs go on, for its next node to take over.
        if (application != nullptr) {
            return;
        }
        for (auto& [runId, run] : runs_) {
            run.stop(Outcome::Lost, {});
            run.kill();
        }
    }
    Q_DISABLE_COPY_MOVE(Impl)

    Application* application = nullptr;
    bool keepsWill = false;

    void start(Request request) {
        const QString runId = request.run.id;
        const auto [place, isNew] = runs_.try_emplace(runId);
        if (!isNew) {
            return;
        }
        ActiveRun& run = place->second;
        run.job = request.job;
        run.cutoff = cutoffFor(*run.job, request.deadline);
        run.timeoutAt = run.job->timeout ? fromNow(*run.job->timeout) : notDue;
        run.request = std::move(request);
        attempt(run);
        if (run.request.resumed) {
            resume(run, *run.request.resumed);
        }
    }

    /// Applies a change to the run, if it is still under way, after what was already due.
    template <typename Change>
    void change(const QString& runId, const Change& apply) {
        if (const auto found = runs_.find(runId); found != runs_.end()) {
            found->second.enforce(BootClock::now());
            apply(found->second);
            followUp(found->second);
        }
    }

    Meters& meters() { return commands_.meters; }
    const Room& room() const { return room_; }
    qint64 delayedRuns() const { return delayedRuns_; }

private:
    void resume(ActiveRun& run, const Resumption& earlier) {
        if (run.timeoutAt != notDue) {
            run.timeoutAt -= BootClock::now() - earlier.startedAt;
        }
        if (earlier.stop) {
            run.stop(earlier.stop->first, earlier.stop->second);
        }
        followUp(run);
    }

    void attempt(ActiveRun& run) {
        run.lack.clear();
        try {
            room_.take(*run.job);
            auto giveBack = qScopeGuard([&] { room_.giveBack(*run.job); });
            run.execution = execute(run.request, run.cutoff);
            giveBack.dismiss();
        } catch (const std::exception&) {
            results_.post(run.request.run.id, failureToStart(std::current_exception()));
        }
        followUp(run);
    }

    std::unique_ptr<Execution> execute(const Request& request, Cutoff cutoff) {
        if (request.job->command) {
            return std::make_unique<Command>(commands_, request, cutoff);
        }
        if (request.job->http) {
            return std::make_unique<HttpCall>(request, cutoff, results_);
        }
        if (application != nullptr) {
            return application->start(request, results_);
        }
        if (!request.callback) {
            throw Error("the job has no command, request or callback");
        }
        auto call = std::make_unique<CallbackCall>(request, cutoff, results_);
        workers_.submit(call.get());
        return call;
    }

    /// Ends a waiting run that was stopped, and sets the alarm for the run's next duty.
    void followUp(ActiveRun& run) {
        if (run.verdict && !std::exchange(run.lack, {}).isEmpty()) {
            room_.stopWaiting(run.request.run.id);
            results_.post(run.request.run.id, {});
        }
        if (const BootTime next = run.nextDuty(); next != notDue) {
            alarm_.setNoLaterThan(next);
        }
    }

    void enforceAll() {
        const BootTime now = BootClock::now();
        for (auto& [runId, run] : runs_) {
            run.enforce(now);
            followUp(run);
        }
    }

    void deliver(const QString& runId, Result result) {
        const auto found = runs_.find(runId);
        ActiveRun& run = found->second;
        if (std::exchange(run.execution, nullptr)) {
            room_.giveBack(*run.job);
        }
        if (result.lackedRoom && !run.killAt && !run.request.passThrough) {
            putOff(run, result.reason);
            return;
        }
        if (const auto& verdict = run.verdict || !result.lackedRoom ? run.verdict : run.verdictIfUnstarted) {
            std::tie(result.outcome, result.reason) = *verdict;
        }
        runs_.erase(found);
        room_.runEnded();
        finished_(runId, std::move(result));
    }

    void putOff(ActiveRun& run, const QString& lack) {
        run.lack = lack;
        delayedRuns_ += std::exchange(run.wasDelayed, true) ? 0 : 1;
        room_.wait(run.request.run.id, *run.job, lack);
    }

    // Destroyed from the bottom up: callbacks return and commands are gone before the will is carried out.
    Finished finished_;
    Results results_;
    Poller poller_;
    Guard guard_;
    Command::Context commands_;
    std::unordered_map<QString, ActiveRun> runs_;
    Workers workers_;
    Room room_;
    qint64 delayedRuns_ = 0;
    Alarm alarm_;
};

Runner::Runner(LastWill will, Finished finished, std::function<void()> shortageChanged)
    : impl_(std::make_unique<Impl>(will, std::move(finished), std::move(shortageChanged))) {}

Runner::~Runner() = default;

void Runner::useCgroup(const QString& folder) {
    impl_->meters().useCgroup(folder);
}

void Runner::useApplication(Application& application) {
    impl_->application = &application;
}

void Runner::keepWill() {
    impl_->keepsWill = true;
}

void Runner::start(Request request) {
    impl_->start(std::move(request));
}

void Runner::extend(const QString& runId, BootTime deadline) {
    impl_->change(runId, [&](ActiveRun& run) {
        if (run.cutoff.killAt != notDue) {
            run.cutoff = cutoffFor(*run.job, deadline);
        }
        if (run.execution) {
            run.execution->setCutoff(run.cutoff);
        }
    });
}

void Runner::stop(const QString& runId, Outcome outcome, const QString& reason) {
    impl_->change(runId, [&](ActiveRun& run) { run.stop(outcome, reason); });
}

void Runner::kill(const QString& runId, Outcome outcome, const QString& reason) {
    impl_->change(runId, [&](ActiveRun& run) {
        run.stop(outcome, reason);
        run.kill();
    });
}

void Runner::forwardSignal(const QString& runId, int signal) {
    impl_->change(runId, [&](ActiveRun& run) {
        if (run.execution) {
            run.execution->forwardSignal(signal);
        }
    });
}

std::optional<Output> Runner::freshOutput(const QString& runId) {
    std::optional<Output> output;
    impl_->change(
        runId, [&](ActiveRun& run) { output = run.execution ? run.execution->freshOutput() : std::nullopt; });
    return output;
}

std::optional<RunProgress> Runner::progressOf(const QString& runId) {
    std::optional<RunProgress> progress;
    impl_->change(
        runId, [&](ActiveRun& run) { progress = run.execution ? run.execution->progress() : std::nullopt; });
    return progress;
}

int Runner::freeSlots() const {
    return impl_->room().freeSlots();
}

QString Runner::shortage() const {
    return impl_->room().shortage();
}

int Runner::waitingForRoom() const {
    return impl_->room().waiting();
}

qint64 Runner::delayedRuns() const {
    return impl_->delayedRuns();
}

} // namespace solocron::run
