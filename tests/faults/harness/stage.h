#pragma once

#include "faults/harness/history.h"
#include "faults/harness/plan.h"

#include <QRandomGenerator>
#include <QSemaphore>

#include <atomic>
#include <condition_variable>
#include <functional>

namespace solocron::faults {

/// What the threads of a trial share: its folder, its timeline and its end.
class Stage {
public:
    Stage(Plan given, QString folder)
        : plan(std::move(given)),
          jobs(catalogue(plan.jobs, plan.embeddedNodes() > 0, plan.releases != Releases::Today)),
          folder_(std::move(folder)) {}

    const Plan plan;
    const std::vector<JobSpec> jobs;
    std::atomic<int> faults = 0;
    /// The newest that any node has of the jobs whose parts change.
    std::atomic<int> generation = 0;
    /// Redis's clock shows times that it has shown before.
    std::atomic<bool> isClockBehind = false;
    /// How many more nodes may begin a long absence. Some must stay, to give up the runs of the others.
    QSemaphore absences{plan.allNodes() / 2};

    QString path(const QString& name = {}) const { return folder_ + '/' + name; }
    /// Replaces the file in one step.
    void write(const QString& name, const QByteArray& bytes) const;
    void note(const Event& event);
    void problem(const QString& text) { note({.type = "problem", .subject = text, .from = wallClock()}); }

    /// Where a node serves its probes; 0 while that is not known.
    void setProbePort(const QString& node, quint16 port);
    QList<quint16> probePorts();

    /// Cut short once the faults are over. False if they are.
    bool wait(Duration length);
    void endFaults();

private:
    QString folder_;
    std::mutex mutex_;
    std::condition_variable ended_;
    bool isOver_ = false;
    QMap<QString, quint16> probePorts_;
};

struct Fault {
    QString kind;
    int weight;
    /// Causes the fault, and mends it.
    std::function<void()> cause;
};

/// One fault after another on one subject, drawn from the seed. Lanes run side by side, so faults overlap.
class Lane {
public:
    Lane(Stage& stage, QString subject, quint32 number);

    int below(int bound) { return random_.bounded(bound); }
    Duration between(Duration least, Duration most) {
        return least + Duration(below(int((most - least).count())));
    }
    /// Waits, and notes that the subject was out of touch for that long and the `aftermath`.
    void impairFor(Duration length, Duration aftermath = {}, const QString& detail = {});
    /// Until the faults are over, with a rest of `meanRest` on average before each.
    void run(std::vector<Fault> faults, Duration meanRest);

private:
    Stage& stage_;
    QString subject_;
    QRandomGenerator random_;
};

/// Polls, with no event loop. False if the time ran out.
bool becomesTrue(Duration patience, const std::function<bool()>& condition);

} // namespace solocron::faults
