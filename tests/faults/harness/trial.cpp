#include "faults/harness/trial.h"

#include "base/error.h"
#include "faults/harness/ailments.h"
#include "faults/harness/backend.h"
#include "faults/harness/http_witness.h"
#include "faults/harness/machine.h"
#include "faults/harness/operator.h"
#include "faults/harness/wire.h"
#include "support/main/paths.h"

#include <QFile>
#include <QSemaphore>
#include <QThread>

namespace solocron::faults {
namespace {

/// Each machine, each wire, the operator and the clock has a thread, and blocks as it likes. Redis has the
/// caller's.
class Trial {
public:
    Trial(const Plan& plan, const QString& folder) : stage_(plan, folder), backend_(stage_), http_(stage_) {}

    void run() {
        if (stage_.plan.releases != Releases::Today) {
            stage_.note({.type = "last_release"});
        }
        noteSpan();
        if (stage_.plan.sabotage == Sabotage::Guard) {
            writeIdleGuard();
        }
        for (int number = 0; number < stage_.plan.allNodes(); ++number) {
            const Wire& wire = wires_.emplace_back(stage_, number, backend_.url(), backend_.port());
            machines_.push_back(launch([&, number] { runMachine(number, wire.connection()); }));
        }
        ready_.acquire(stage_.plan.allNodes());
        begin_ = wallClock();
        causeFaults();
        noteSpan();
        if (stage_.plan.sought.isEmpty()) {
            reporting([this] { backend_.settle(end_); });
        }
        settled_.release(stage_.plan.allNodes());
        join(machines_);
    }

private:
    using Threads = std::vector<std::unique_ptr<QThread>>;

    void reporting(const std::function<void()>& work) {
        try {
            work();
        } catch (const std::exception& error) {
            stage_.problem(QString("the harness could not go on: ") + error.what());
            stage_.endFaults();
        }
    }

    std::unique_ptr<QThread> launch(std::function<void()> work) {
        std::unique_ptr<QThread> thread(QThread::create([this, work] { reporting(work); }));
        thread->start();
        return thread;
    }

    static void join(const Threads& threads) {
        for (const auto& thread : threads) {
            thread->wait();
        }
    }

    void runMachine(int number, const QStringList& connection) {
        std::optional<Machine> machine;
        reporting([&] { machine.emplace(stage_, number, connection, http_.port()).awaitReady(); });
        ready_.release();
        begun_.acquire();
        if (machine) {
            reporting([&] { machine->causeFaults(); });
            settled_.acquire();
            machine->shutDown();
        }
    }

    void causeFaults() {
        Threads lanes;
        begun_.release(stage_.plan.allNodes());
        for (Wire& wire : wires_) {
            lanes.push_back(launch([&wire] { wire.causeFaults(); }));
        }
        lanes.push_back(launch([this, url = backend_.url()] { operate(stage_, url); }));
        for (const Ailment ailment : {Ailment::Hang, Ailment::Lock, Ailment::Parent}) {
            lanes.push_back(launch([this, ailment, url = backend_.url()] { ail(stage_, ailment, url); }));
        }
        lanes.push_back(launch([this] { keepTime(); }));
        reporting([this] { backend_.causeFaults(); });
        join(lanes);
        end_ = wallClock();
    }

    void keepTime() {
        while (stage_.wait(500ms)) {
            if (hasDoneEnough() || (!stage_.plan.sought.isEmpty() && showsViolation())) {
                stage_.endFaults();
            }
        }
    }

    bool hasDoneEnough() const {
        const Duration elapsed = wallClock() - begin_;
        qint64 firings = 0;
        for (const JobSpec& job : stage_.jobs) {
            firings += job.period > 0ms ? elapsed / job.period : 0;
        }
        return elapsed >= stage_.plan.length && stage_.faults >= stage_.plan.faults &&
               firings >= stage_.plan.firings;
    }

    bool showsViolation() const {
        Findings findings;
        checkStarts(History::read(stage_.path()), findings);
        return std::ranges::any_of(findings.violations,
                                   [&](const QString& line) { return line.startsWith(stage_.plan.sought); });
    }

    void noteSpan() {
        stage_.note({.type = "trial",
                     .kind = stage_.plan.deployment,
                     .subject = QString::number(stage_.plan.jobs),
                     .from = begin_,
                     .to = end_,
                     .detail = stage_.plan.embeddedNodes() > 0 ? detail::embedded : QString()});
    }

    /// It reads its bell until the node is gone, and does nothing else.
    void writeIdleGuard() const {
        stage_.write("solocron-guard", "#!/bin/sh\nexec cat <&4\n");
        QFile::setPermissions(stage_.path("solocron-guard"), QFile::ReadOwner | QFile::ExeOwner);
    }

    Stage stage_;
    Backend backend_;
    HttpWitness http_;
    std::list<Wire> wires_;
    Threads machines_;
    QSemaphore ready_;
    QSemaphore begun_;
    QSemaphore settled_;
    Instant begin_;
    Instant end_;
};

} // namespace

Findings runTrial(const Plan& plan, const QString& folder) {
    if (plan.releases != Releases::Today && test::lastReleaseProgram().isEmpty()) {
        throw InputError(test::noLastRelease);
    }
    Trial(plan, folder).run();
    return check(History::read(folder));
}

} // namespace solocron::faults
