#pragma once

#include "job/job.h"
#include "run/cost/cgroup.h"
#include "run/cost/sampler.h"

#include <QSet>

#include <sys/resource.h>

namespace solocron::run {

/// What the meters of one runner share.
class Meters {
public:
    /// `folder` has been through occupyCgroup().
    void useCgroup(const QString& folder);

private:
    friend class Meter;

    std::optional<RunCgroup> cgroupFor(const Job& job, const QString& runId);
    void noteLength(const QString& job, BootClock::duration length);
    void removeSpentCgroups();

    Sampler sampler_;
    QString cgroup_;
    quint64 cgroupsNamed_ = 0;
    /// Entering a cgroup can take longer than the last run of these jobs did.
    QSet<QString> briefJobs_;
    /// The cgroups of ended runs. One stays here for as long as it holds a daemon.
    QByteArrayList spent_;
    bool hasWarned_ = false;
    bool isRemoving_ = false;
    Errands removals_{"solocron-cgroup"};
};

/// Measures one command, and holds it to its memory limit: through a cgroup, or else by sampling.
class Meter {
public:
    /// Must kill every process of these sessions.
    using Kill = std::function<void(const std::vector<pid_t>& sessions)>;

    Meter(Meters& meters, const Job& job, const QString& runId);
    ~Meter();
    Q_DISABLE_COPY_MOVE(Meter)

    /// The cgroup that the command should make and enter, if any.
    const std::optional<RunCgroup>& cgroup() const { return cgroup_; }
    /// The command has a process. `cgroupError` is the errno that kept it out of its cgroup, or 0.
    void begin(pid_t session, int cgroupError, Kill kill);
    /// The first process has exited, having used this, with the children that it waited for.
    void exited(const rusage& usage);
    /// The session is empty.
    void end();

    const RunCost& cost() const { return cost_; }
    /// Why the command was killed, if that was for its memory. Otherwise empty.
    QString excess() const;

private:
    void raise(const RunCost& atLeast);

    Meters& meters_;
    QString job_;
    std::optional<qint64> memoryLimit_;
    std::optional<RunCgroup> cgroup_;
    std::optional<BootTime> begunAt_;
    /// 0 unless it is sampled.
    quint64 ticket_ = 0;
    RunCost cost_;
    bool hasPassedLimit_ = false;
};

} // namespace solocron::run
