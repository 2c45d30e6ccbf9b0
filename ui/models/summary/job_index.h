#pragma once

#include "client/job_status.h"
#include "ui/models/summary/health.h"

#include <QHash>
#include <QSet>

namespace solocron::ui {

class JobsModel;

/// The row of the Locks page that a key or a group has.
QString lockRowKey(const QByteArray& key, int db);
QString groupRowKey(const QString& group);

/// Which jobs are in trouble, run, follow another or share a lock. It is kept up from each change, so that
/// no view has to walk every job.
class JobIndex {
public:
    using Names = QSet<QString>;

    /// `database` is the one that a lock is in unless its job names another.
    void reset(int database);
    /// Call it before `jobs` takes the same changes.
    void take(const JobsModel& jobs, const std::vector<client::JobStatus>& changed,
              const QStringList& removed = {});

    int jobCount() const { return jobCount_; }
    const ConcernCounts& counts() const { return counts_; }
    const Names& troubled() const { return troubled_; }
    const Names& running() const { return running_; }
    Names followersOf(const QString& job) const { return followers_.value(job); }
    /// By the row key of each named lock and group: the jobs that name it, less retired ones.
    const QHash<QString, Names>& sharers() const { return sharers_; }
    /// Empty if the job names no lock.
    QString lockRowOf(const Job& job) const;
    int database() const { return database_; }

    /// Grows when a job's trouble, or its cause, changes.
    int troubleRevision() const { return troubleRevision_; }
    /// Grows when a job is added, redefined, retired or removed.
    int definitionRevision() const { return definitionRevision_; }

private:
    void link(const client::JobStatus& job, bool isLinked);
    void count(const client::JobStatus& job, int step);

    int jobCount_ = 0;
    ConcernCounts counts_{};
    Names troubled_;
    Names running_;
    QHash<QString, Names> followers_;
    QHash<QString, Names> sharers_;
    int database_ = 0;
    int troubleRevision_ = 0;
    int definitionRevision_ = 0;
};

} // namespace solocron::ui
