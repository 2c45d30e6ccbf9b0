#pragma once

#include "ui/session/session.h"

namespace solocron::ui {

/// The records that match a query, kept up to date. It does no work while it has no query.
class RunFeed : public QObject {
    Q_OBJECT

public:
    explicit RunFeed(Session& session);

    void follow(const client::RunQuery& query);
    /// Keeps the rows that it has.
    void suspend();
    void clear();

    RunsModel& model() { return model_; }
    const RunsModel& model() const { return model_; }
    bool isLoading() const { return loading_; }
    /// Older records may have been left out.
    bool isFull() const { return query_ && model_.total() >= query_->limit; }
    /// Why the last reading failed.
    const QString& problem() const { return problem_; }

private:
    void reload();
    void finishLoading(std::vector<Run> runs, const QString& problem);
    void take(const client::Update& update);
    void followWaitingRuns(const std::vector<client::JobStatus>& changed);
    void add(const std::vector<Run>& runs);
    void trim();
    bool covers(const QString& job) const { return jobs_.isEmpty() || jobs_.contains(job); }
    bool matches(const Run& run) const;

    Session& session_;
    RunsModel model_;
    std::optional<client::RunQuery> query_;
    QSet<QString> jobs_;
    /// What arrived while a reading was under way, and may be newer than it.
    std::vector<Run> meanwhile_;
    QString problem_;
    /// Queued and delayed runs are not announced, and one may take another's place in the same count. So the
    /// records are read again once a job is in both of these sets, which each reading starts afresh.
    QSet<QString> changedJobs_;
    QSet<QString> jobsWithWaitingRuns_;
    BootTime nextQueueReading_;
    bool loading_ = false;
    bool superseded_ = false;
};

} // namespace solocron::ui
