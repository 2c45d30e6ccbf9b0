#include "ui/pages/panes/chain_view.h"

#include "ui/models/text/words.h"
#include "ui/widgets/basic/parts.h"
#include "ui/widgets/charts/chain_overview.h"
#include "ui/widgets/table/row_delegates.h"

#include <QComboBox>
#include <QHeaderView>

namespace solocron::ui {
namespace {

constexpr int mostChainRuns = 5000;
constexpr int mostFiringsListed = 50;

} // namespace

ChainView::ChainView(Session& session, const Actions& actions)
    : Page(session), feed_(session), model_(session.clock(), session.jobs()),
      table_(newTable(model_, "chain", "Chain")),
      firing_(named(new QComboBox, "firing", "The firing that is shown")),
      tally_(named(mutedLabel(), "tally")), overview_(new ChainOverview) {
    table_->setSortingEnabled(false);
    table_->setItemDelegateForColumn(ChainModel::JobColumn, new ChainGraph(model_, this));
    table_->horizontalHeader()->hide();
    table_->addActions(actions.forRuns());
    firing_->addItem("Latest firing");
    firing_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    tally_->setMinimumWidth(40);
    QVBoxLayout* column = tightColumn(this);
    column->addLayout(rowOf({firing_, tally_, nullptr}, {12, 5, 10, 5}));
    column->addWidget(overview_);
    column->addWidget(table_, 1);

    gatherer_.setSingleShot(true);
    gatherer_.setInterval(100ms);
    connect(&gatherer_, &QTimer::timeout, this, &ChainView::showFiring);
    connect(&feed_.model(), &TableModel::updated, this, [this] {
        if (!gatherer_.isActive()) {
            gatherer_.start();
        }
    });
    connect(firing_, &QComboBox::activated, this, &ChainView::showFiring);
    connect(overview_, &ChainOverview::jobChosen, table_, &Table::select);
    connect(table_, &Table::clicked, this, &ChainView::open);
    connect(table_, &Table::activated, this, &ChainView::open);
}

void ChainView::setJob(const QString& job) {
    job_ = job;
    revision_.reset();
    isJobInView_ = false;
    if (model_.find(job) == nullptr) {
        firing_->setCurrentIndex(0);
        chain_ = {};
        table_->letRowsMove();
        model_.replace({});
        overview_->setSlices({});
        tally_->clear();
    }
    refreshIfVisible();
}

Selection ChainView::selection() const {
    const ChainRow* row = model_.find(table_->currentKey());
    return row != nullptr ? Selection{{row->link.job}, row->run} : Selection();
}

void ChainView::showEvent(QShowEvent* event) {
    revision_.reset();
    Page::showEvent(event);
}

void ChainView::hideEvent(QHideEvent* /*event*/) {
    feed_.suspend();
}

void ChainView::refresh() {
    const int revision = session_.index().definitionRevision();
    if (job_.isEmpty() || std::exchange(revision_, revision) == revision) {
        return;
    }
    chain_ = chainOf(job_, session_.jobs(), session_.index());
    QStringList jobs;
    for (const ChainLink& link : chain_.links) {
        if (session_.jobs().find(link.job) != nullptr) {
            jobs.append(link.job);
        }
    }
    const int limit = std::min(mostChainRuns, std::max(500, int(jobs.size()) * mostFiringsListed));
    jobs.isEmpty() ? feed_.clear() : feed_.follow({.jobs = jobs, .limit = limit, .withDelayed = false});
}

void ChainView::showFiring() {
    if (feed_.isLoading() && model_.total() == 0) {
        return table_->setEmptyState({Glyph::None, "Loading…", {}});
    }
    const std::vector<const Run*> runs = feed_.model().inOrder();
    const std::vector<Instant> firings = firingsAmong(runs, session_.clock().now());
    listFirings(firings);
    const std::optional<Instant> latest = firings.empty() ? std::nullopt : std::optional(firings.front());
    model_.show(chain_, runs,
                firing_->currentIndex() > 0 ? fromEpochMs(firing_->currentData().toLongLong()) : latest);
    tally_->setText(
        dotted({oneLine(feed_.problem(), 80), model_.tally(),
                chain_.isCut ? "only the nearest " + countText(Chain::mostJobs, "job") : QString()}));
    std::vector<ChainOverview::Slice> slices;
    slices.reserve(chain_.links.size());
    for (const ChainLink& link : chain_.links) {
        slices.push_back({link.job, model_.outcomeOf(*model_.find(link.job)).look.tone});
    }
    overview_->setSlices(std::move(slices));
    if (!isJobInView_) {
        isJobInView_ = table_->select(job_);
    }
}

/// The one that is chosen stays, however old, and the list keeps still while it is open.
void ChainView::listFirings(const std::vector<Instant>& firings) {
    if (firing_->view()->isVisible()) {
        return;
    }
    const QVariant chosen = firing_->currentData();
    std::vector<Instant> listed(
        firings.begin(), firings.begin() + std::min<qsizetype>(std::ssize(firings), mostFiringsListed));
    if (chosen.isValid() && std::ranges::count(listed, fromEpochMs(chosen.toLongLong())) == 0) {
        listed.push_back(fromEpochMs(chosen.toLongLong()));
    }
    firing_->model()->removeRows(1, firing_->count() - 1);
    for (const Instant firing : listed) {
        firing_->addItem(timeText(firing, session_.clock().now()), epochMs(firing));
    }
    firing_->setCurrentIndex(chosen.isValid() ? firing_->findData(chosen) : 0);
}

void ChainView::open(const QModelIndex& index) {
    const ChainRow* row = model_.find(index.data(keyRole).toString());
    if (row != nullptr && row->run) {
        Q_EMIT runChosen(Run(*row->run));
    } else if (row != nullptr && session_.jobs().find(row->link.job) != nullptr) {
        Q_EMIT jobChosen(QString(row->link.job));
    }
}

} // namespace solocron::ui
