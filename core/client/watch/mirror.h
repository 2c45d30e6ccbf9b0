#pragma once

#include "client/diagnosis/judgement.h"
#include "client/health/job_case.h"
#include "client/reading/lock_reader.h"
#include "client/watch/watcher.h"

#include <unordered_map>

namespace solocron::client {

/// The watcher's copy of the namespace. It reads what has changed, and reports the differences.
/// One load or refresh runs at a time.
class Mirror {
public:
    Mirror(Context& context, std::function<void(const Update&)> report)
        : context_(context), report_(std::move(report)) {}

    /// Reads everything again, in pages.
    Task<> load();
    /// Reads these jobs, the nodes and the events. A `tick` reports even if nothing changed.
    /// False if Redis has forgotten something, so that only a load will do.
    Task<bool> refresh(QStringList changed, bool tick);

    bool isEmpty() const { return firstMark_.isEmpty(); }
    const Fleet& fleet() const { return fleet_; }
    /// An update that holds nothing new.
    Update blankUpdate() const;

    /// The leases, and the named locks of jobs that are running or have changed since the last call.
    std::vector<LockKey> takeLikelyLocks();
    const QMap<QString, LockKey>& namedLocks() const { return namedLocks_; }
    /// The groups of the jobs that have a run going or queued.
    QSet<QString> likelyGroups() const;

private:
    Task<> readRunning(QStringList holders);
    Task<> readJobs(QStringList names);
    Task<> readRecords(QByteArray stream);
    Task<> readEvents();
    Task<> readAlerts();
    void adopt(Fleet fleet);
    void keep(store::JobRecord record);
    void drop(const QString& name);
    void unfollow(const JobStatus& job);
    JobCase* find(const QString& name);
    void doubtAll();
    void doubtExpired();
    std::vector<JobCase*> takeDoubted();
    Task<> judge();
    void flush(bool withNodes);

    Context& context_;
    std::function<void(const Update&)> report_;

    Fleet fleet_;
    /// Not a QHash, which keeps room for a third more of these large values than it holds.
    std::unordered_map<QString, JobCase> jobs_;
    /// By the name of a job that they run after.
    QHash<QString, QSet<QString>> followers_;
    QHash<QString, QString> digests_;
    OutdatedJobs outdated_;
    std::vector<store::RunningRecord> running_;
    QHash<QString, std::vector<Run>> runningByJob_;
    QMap<QString, LockKey> namedLocks_;
    QSet<QString> stirredLocks_;
    /// Jobs to judge again, though nothing that is stored for them has changed.
    QSet<QString> doubted_;

    /// The last entry seen of each history stream, and what stands for it in a stream not read yet.
    QHash<QByteArray, QByteArray> marks_;
    QByteArray firstMark_;
    QByteArray eventMark_;

    // Not reported yet.
    QSet<QString> changed_;
    Update pending_;
    bool loading_ = false;
    std::vector<Run> ended_;
};

} // namespace solocron::client
