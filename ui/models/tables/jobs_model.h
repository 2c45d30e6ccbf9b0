#pragma once

#include "ui/models/summary/health.h"
#include "ui/models/tables/table_model.h"

#include <QHash>

namespace solocron::ui {

/// When the job fires, in words.
QString scheduleText(const client::JobStatus& job);
/// Who paused it, why and until when.
QString pauseText(const client::Pause& pause, Instant now);

class JobsModel : public RowModel<client::JobStatus> {
public:
    enum { NameColumn, NextColumn, HolderColumn, LastColumn, RecentColumn };
    static constexpr int recentRunCount = 40;

    explicit JobsModel(const Clock& clock);

    std::optional<Concern> filter() const { return filter_; }
    void setFilter(std::optional<Concern> filter);

    /// For a RunQuery: the job of this name, else those whose names hold the text; empty for no text, and
    /// nothing if no job matches.
    std::optional<QStringList> namesLike(const QString& text) const;

    /// Recent runs are kept only for jobs that have been on screen. From now on this job's are.
    /// False if they already were.
    bool keepRecentRuns(const QString& job);
    void addRecentRuns(const std::vector<Run>& runs);
    void forgetRecentRuns() { recent_.clear(); }

private:
    QString keyOf(const client::JobStatus& job) const override { return job.name; }
    Cell cell(const client::JobStatus& job, int column) const override;
    SortKey sortKey(const client::JobStatus& job, int column) const override;
    QString searchText(const client::JobStatus& job) const override;
    bool accepts(const client::JobStatus& job) const override { return !filter_ || concerns(*filter_, job); }
    QString rowGroup(const client::JobStatus& job) const override { return job.definition->tags.value(0); }

    Cell recentCell(const client::JobStatus& job) const;

    std::optional<Concern> filter_;
    QHash<QString, std::vector<Run>> recent_;
};

} // namespace solocron::ui
