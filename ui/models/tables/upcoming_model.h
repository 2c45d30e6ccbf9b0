#pragma once

#include "client/job_status.h"
#include "ui/models/tables/table_model.h"

namespace solocron::ui {

class JobsModel;

/// A job's next firing, which stands for its later ones too, or a run that waits for a time.
struct UpcomingRow {
    QString job;
    Instant at;
    std::optional<Run> run;
};

class UpcomingModel : public RowModel<UpcomingRow> {
public:
    enum { TimeColumn, JobColumn };
    static constexpr Duration horizon = 24h;

    UpcomingModel(const Clock& clock, const JobsModel& jobs);

    /// Brings the rows of these jobs up to date, whether or not the jobs still exist.
    void reviewJobs(const QSet<QString>& names);
    void setWaitingRuns(const std::vector<Run>& runs);

private:
    QString keyOf(const UpcomingRow& row) const override { return row.run ? "run " + row.run->id : row.job; }
    Cell cell(const UpcomingRow& row, int column) const override;
    SortKey sortKey(const UpcomingRow& row, int column) const override;
    QString rowName(const UpcomingRow& row) const override { return row.job; }
    QString searchText(const UpcomingRow& row) const override { return row.job; }

    QString laterFiringsText(const UpcomingRow& row) const;

    const JobsModel& jobs_;
    QStringList waiting_;
};

} // namespace solocron::ui
