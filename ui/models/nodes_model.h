#pragma once

#include "client/node_status.h"
#include "ui/models/table_model.h"

namespace solocron::ui {

class JobsModel;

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

/// One node's own job table.
class NodeJobsModel : public RowModel<client::NodeJob> {
public:
    enum { NameColumn, DefinitionColumn, LastColumn };

    NodeJobsModel(const Clock& clock, const JobsModel& jobs);

private:
    QString keyOf(const client::NodeJob& row) const override { return row.job; }
    Cell cell(const client::NodeJob& row, int column) const override;
    SortKey sortKey(const client::NodeJob& row, int column) const override;

    const JobsModel& jobs_;
};

} // namespace solocron::ui
