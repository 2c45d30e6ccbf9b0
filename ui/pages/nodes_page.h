#pragma once

#include "ui/pages/frame/page.h"

class QLabel;

namespace solocron::ui {

class Notice;

/// The nodes, and below them the selected node's own job table.
class NodesPage : public Page {
    Q_OBJECT

public:
    NodesPage(Session& session, const Actions& actions);

    Selection selection() const override {
        return {.jobs = jobsTable_->selectedKeys(), .node = table_->currentKey()};
    }
    /// Selects the node, and lifts the filter if that hides it.
    void showNode(const QString& node);

private:
    void refresh() override;
    void showRunning();
    void openJob(const QString& job);
    void emptyJobs(const QString& node);
    void loadJobs(const client::NodeStatus* node);
    void takeRuns(const std::vector<Run>& runs);

    NodeJobsModel jobs_;
    Table* table_;
    Table* jobsTable_;
    QLabel* count_;
    QLabel* title_;
    Notice* error_;
    /// The node as it was when its table was asked for.
    std::optional<client::NodeStatus> loaded_;
    /// The jobs whose rows are sorted as running.
    QSet<QString> running_;
    /// What has ended while the table was on its way.
    std::optional<std::vector<Run>> meanwhile_;
};

} // namespace solocron::ui
