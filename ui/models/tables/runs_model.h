#pragma once

#include "client/activity.h"
#include "ui/models/tables/table_model.h"

namespace solocron::ui {

/// The outcome, with how long ago it was.
Cell lastOutcomeCell(const std::optional<Run>& run, Instant now);
/// Sorts the worst outcome first.
qint64 severityRank(const std::optional<Run>& run);

class RunsModel : public RowModel<Run> {
public:
    enum { TimeColumn, JobColumn, OutcomeColumn, DurationColumn, UsedColumn };

    explicit RunsModel(const Clock& clock);

    /// For a table with no Job column: the shard and the attempt go under the time.
    void setOfOneJob() { isOfOneJob_ = true; }
    /// Oldest first. They last until the model next changes.
    std::vector<const Run*> inOrder() const;

private:
    QString keyOf(const Run& run) const override { return run.id; }
    Cell cell(const Run& run, int column) const override;
    SortKey sortKey(const Run& run, int column) const override;

    bool isOfOneJob_ = false;
};

class EventsModel : public RowModel<client::Event> {
public:
    enum { TimeColumn, ActionColumn, TargetColumn, ByColumn, DetailColumn };

    explicit EventsModel(const Clock& clock);

    /// Keeps as many as Redis does.
    void add(std::vector<client::Event> events);

private:
    QString keyOf(const client::Event& event) const override { return event.id; }
    QString rowName(const client::Event& event) const override { return event.target; }
    Cell cell(const client::Event& event, int column) const override;
    SortKey sortKey(const client::Event& event, int column) const override;
    QString searchText(const client::Event& event) const override;

    QStringList arrivals_;
};

} // namespace solocron::ui
