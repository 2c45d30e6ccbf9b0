#pragma once

#include "client/node_status.h"
#include "ui/models/tables/table_model.h"

namespace solocron::ui {

class JobsModel;

/// Up or draining.
bool isLive(const client::NodeStatus& node);

class NodesModel : public RowModel<client::NodeStatus> {
public:
    enum { NameColumn, StateColumn, SlotsColumn, JobsColumn, LabelsColumn, VersionColumn, ClockColumn };

    explicit NodesModel(const Clock& clock);

    bool showsOnlySilent() const { return onlySilent_; }
    void showOnlySilent(bool only);

private:
    QString keyOf(const client::NodeStatus& node) const override { return node.name; }
    Cell cell(const client::NodeStatus& node, int column) const override;
    SortKey sortKey(const client::NodeStatus& node, int column) const override;
    bool accepts(const client::NodeStatus& node) const override;

    bool onlySilent_ = false;
};

/// A client::NodeJob that takes no room for a run unless it has one.
struct NodeJobRow {
    QString job;
    QString digest;
    bool outdated = false;
    bool labelMismatch = false;
    std::shared_ptr<const Run> last;

    std::optional<Run> lastRun() const { return last ? std::optional(*last) : std::nullopt; }
};

/// One node's own job table, with what it is running first.
class NodeJobsModel : public RowModel<NodeJobRow> {
public:
    enum { NameColumn, RunningColumn, LastColumn, DefinitionColumn };

    NodeJobsModel(const Clock& clock, const JobsModel& jobs);

    /// Empties it for this node's rows. Merge a row again when its job starts or ends a run.
    void setNode(const QString& node);
    const QString& node() const { return node_; }
    /// Oldest first.
    std::vector<Run> runningOf(const QString& job) const;

private:
    QString keyOf(const NodeJobRow& row) const override { return row.job; }
    Cell cell(const NodeJobRow& row, int column) const override;
    SortKey sortKey(const NodeJobRow& row, int column) const override;

    const JobsModel& jobs_;
    QString node_;
};

} // namespace solocron::ui
