#include "ui/pages/nodes_page.h"

#include "base/text.h"
#include "ui/models/words.h"
#include "ui/widgets/notice.h"
#include "ui/widgets/parts.h"

#include <QSplitter>

namespace solocron::ui {

NodesPage::NodesPage(Session& session, const Actions& actions)
    : Page(session), jobs_(session.clock(), session.jobs()),
      table_(newTable(session.nodes(), "nodes", "Nodes")),
      jobsTable_(newTable(jobs_, "nodeJobs", "The node's jobs")), count_(mutedLabel()),
      title_(titleLabel({}, 1.1)), error_(named(new Notice(Notice::Shape::Banner), "nodeError")) {
    table_->addActions({actions.drain, actions.undrain});
    jobsTable_->addActions(actions.forJobs());
    setFocusProxy(table_);
    auto* upper = new QWidget;
    QVBoxLayout* column = tightColumn(upper);
    column->addLayout(
        headingRow({actionButton(actions.drain), actionButton(actions.undrain), nullptr, count_}));
    column->addWidget(table_);
    auto* lower = new QWidget;
    column = tightColumn(lower);
    column->addLayout(headingRow({title_, nullptr, newSearch(jobs_, "Search the node's jobs")}));
    column->addWidget(error_);
    column->addWidget(jobsTable_);
    tightColumn(this)->addWidget(newSplitter("nodesSplitter", Qt::Vertical, upper, lower, 40));

    connect(table_, &Table::selectionEdited, this, &NodesPage::refreshIfVisible, Qt::QueuedConnection);
    connect(jobsTable_, &Table::activated, this, [this](const QModelIndex& index) {
        const client::NodeJob row = *jobs_.find(index.data(keyRole).toString());
        row.last ? Q_EMIT runChosen(*row.last) : Q_EMIT jobChosen(row.job);
    });
    connect(&session, &Session::updateArrived, this,
            [this](const client::Update& update) { takeRuns(update.runs); });
    connect(&session, &Session::stale, this, [this] { loaded_.reset(); });
    connect(&session, &Session::targetChanged, this, [this] {
        meanwhile_.reset();
        loadJobs(nullptr);
    });
}

void NodesPage::refresh() {
    NodesModel& nodes = session_.nodes();
    if (table_->currentKey().isEmpty() && nodes.rowCount() > 0) {
        table_->selectRow(0);
    }
    count_->setText(shownCountText(nodes, "node"));
    table_->setEmptyState(emptyState(
        nodes.total() > 0
            ? EmptyState{Glyph::Check, "No node is silent", "Switch off the filter in the strip above."}
            : EmptyState{Glyph::Server, "No nodes", "Start one: solocron node --redis URL --jobs FOLDER"}));
    const client::NodeStatus* node = nodes.find(table_->currentKey());
    title_->setText(node ? "Jobs on " + oneLine(node->name) : "Jobs on the node");
    error_->say({Glyph::Cross, Tone::Bad}, node ? capitalised(node->error) : QString());
    loadJobs(node);
    jobsTable_->setEmptyState({Glyph::None,
                               !node        ? "Select a node"
                               : meanwhile_ ? "Loading…"
                                            : "No jobs",
                               {}});
}

void NodesPage::loadJobs(const client::NodeStatus* node) {
    if (loaded_ && (node == nullptr || node->name != loaded_->name)) {
        loaded_.reset();
        jobs_.replace({});
    }
    const bool current = loaded_ && loaded_->jobs == node->jobs && loaded_->outdated == node->outdated &&
                         loaded_->joinedAt == node->joinedAt;
    if (node == nullptr || current || meanwhile_ || !session_.isConnected()) {
        return;
    }
    loaded_ = *node;
    meanwhile_.emplace();
    const auto show = [this, name = node->name](std::vector<client::NodeJob> rows) {
        const std::vector<Run> newer = *std::exchange(meanwhile_, {});
        jobs_.replace(loaded_ && loaded_->name == name ? std::move(rows) : std::vector<client::NodeJob>());
        takeRuns(newer);
        refreshIfVisible();
    };
    session_.ask(
        this, [name = node->name](client::Console& console) { return console.nodeJobs(name); }, show,
        [this](const QString&) {
            meanwhile_.reset();
            loaded_.reset();
        });
}

void NodesPage::takeRuns(const std::vector<Run>& runs) {
    std::vector<client::NodeJob> changed;
    for (const Run& run : runs) {
        if (!loaded_ || run.node != loaded_->name || !run.finishedAt || !run.startedAt) {
            continue;
        }
        if (meanwhile_) {
            meanwhile_->push_back(run);
        }
        const client::NodeJob* row = jobs_.find(run.job);
        if (row != nullptr && (!row->last || row->last->finishedAt <= run.finishedAt)) {
            changed.push_back(*row);
            changed.back().last = run;
        }
    }
    jobs_.merge(std::move(changed));
}

} // namespace solocron::ui
