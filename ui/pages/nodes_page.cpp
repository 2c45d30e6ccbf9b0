#include "ui/pages/nodes_page.h"

#include "base/text.h"
#include "ui/models/text/words.h"
#include "ui/widgets/basic/notice.h"
#include "ui/widgets/basic/parts.h"

#include <QSplitter>

namespace solocron::ui {
namespace {

Task<std::vector<NodeJobRow>> readNodeJobs(client::Console* console, QString node) {
    const std::vector<client::NodeJob> jobs = co_await console->nodeJobs(node);
    std::vector<NodeJobRow> rows;
    rows.reserve(jobs.size());
    for (const client::NodeJob& job : jobs) {
        rows.push_back({job.job, job.digest, job.outdated, job.labelMismatch,
                        job.last ? std::make_shared<const Run>(*job.last) : nullptr});
    }
    co_return rows;
}

} // namespace

NodesPage::NodesPage(Session& session, const Actions& actions)
    : Page(session), jobs_(session.clock(), session.jobs()),
      table_(newTable(session.nodes(), "nodes", "Nodes")),
      jobsTable_(newTable(jobs_, "nodeJobs", "The node's jobs")), count_(mutedLabel()),
      title_(titleLabel({}, 1.1)), error_(named(new Notice(Notice::Shape::Banner), "nodeError")) {
    table_->addActions({actions.drain, actions.undrain, actions.forgetNode});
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
    connect(jobsTable_, &Table::activated, this,
            [this](const QModelIndex& index) { openJob(index.data(keyRole).toString()); });
    connect(&session, &Session::updateArrived, this,
            [this](const client::Update& update) { takeRuns(update.runs); });
    connect(&session, &Session::stale, this, [this] { loaded_.reset(); });
    connect(&session, &Session::targetChanged, this, [this] {
        meanwhile_.reset();
        loaded_.reset();
        emptyJobs({});
    });
}

void NodesPage::showNode(const QString& node) {
    if (!table_->select(node)) {
        session_.nodes().showOnlySilent(false);
        table_->select(node);
    }
}

void NodesPage::openJob(const QString& job) {
    const NodeJobRow* row = jobs_.find(job);
    const std::vector<Run> running = jobs_.runningOf(job);
    if (!running.empty()) {
        Q_EMIT runChosen(running.front());
    } else if (row != nullptr) {
        row->last ? Q_EMIT runChosen(Run(*row->last)) : Q_EMIT jobChosen(job);
    }
}

/// A job that the node has dropped from its files gets a row too, if it is still running there.
void NodesPage::showRunning() {
    QSet<QString> running = session_.index().running();
    running.removeIf([this](const QString& job) { return jobs_.runningOf(job).empty(); });
    std::vector<NodeJobRow> changed;
    for (const QString& job : std::exchange(running_, running) + running) {
        const NodeJobRow* row = jobs_.find(job);
        if (row != nullptr || running.contains(job)) {
            changed.push_back(row != nullptr ? *row : NodeJobRow{job});
        }
    }
    jobs_.merge(std::move(changed));
}

void NodesPage::refresh() {
    NodesModel& nodes = session_.nodes();
    if (table_->currentKey().isEmpty()) {
        table_->selectFirst();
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
    if (!jobs_.isFilling()) {
        showRunning();
    }
    jobsTable_->setColumnHidden(NodeJobsModel::DefinitionColumn, node == nullptr || node->outdated.isEmpty());
    jobsTable_->setEmptyState({Glyph::None,
                               !node        ? "Select a node"
                               : meanwhile_ ? "Loading…"
                                            : "No jobs",
                               {}});
}

void NodesPage::emptyJobs(const QString& node) {
    if (jobs_.isFilling()) {
        meanwhile_.reset();
    }
    jobs_.setNode(node);
}

void NodesPage::loadJobs(const client::NodeStatus* node) {
    if (loaded_ && (node == nullptr || node->name != loaded_->name)) {
        loaded_.reset();
        emptyJobs({});
    }
    const bool current = loaded_ && loaded_->jobs == node->jobs && loaded_->outdated == node->outdated &&
                         loaded_->joinedAt == node->joinedAt;
    if (node == nullptr || current || meanwhile_ || !session_.isConnected()) {
        return;
    }
    if (!loaded_ && jobs_.node() != node->name) {
        emptyJobs(node->name);
    }
    loaded_ = *node;
    meanwhile_.emplace();
    const auto catchUp = [this] {
        takeRuns(std::exchange(meanwhile_, {}).value_or(std::vector<Run>()));
        refreshIfVisible();
    };
    const auto show = [this, catchUp, name = node->name](std::vector<NodeJobRow> rows) {
        jobs_.replaceGradually(loaded_ && loaded_->name == name ? std::move(rows) : std::vector<NodeJobRow>(),
                               catchUp);
    };
    session_.ask(
        this, [name = node->name](client::Console& console) { return readNodeJobs(&console, name); }, show,
        [this](const QString&) {
            meanwhile_.reset();
            loaded_.reset();
        });
}

void NodesPage::takeRuns(const std::vector<Run>& runs) {
    std::vector<NodeJobRow> changed;
    for (const Run& run : runs) {
        if (!loaded_ || run.node != loaded_->name || !run.finishedAt || !run.startedAt) {
            continue;
        }
        if (meanwhile_) {
            meanwhile_->push_back(run);
        }
        const NodeJobRow* row = jobs_.find(run.job);
        if (row != nullptr && (!row->last || row->last->finishedAt <= run.finishedAt)) {
            changed.push_back(*row);
            changed.back().last = std::make_shared<const Run>(run);
        }
    }
    jobs_.merge(std::move(changed));
}

} // namespace solocron::ui
