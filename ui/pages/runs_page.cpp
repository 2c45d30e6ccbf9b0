#include "ui/pages/runs_page.h"

#include "ui/models/text/words.h"
#include "ui/pages/panes/run_pane.h"
#include "ui/theme/glyphs.h"
#include "ui/widgets/basic/detail_frame.h"
#include "ui/widgets/basic/parts.h"
#include "ui/widgets/table/search_field.h"

#include <QComboBox>
#include <QSplitter>

namespace solocron::ui {
namespace {

constexpr int mostListedRuns = 1000;

} // namespace

RunsPage::RunsPage(Session& session, const Actions& actions)
    : Page(session), feed_(session), table_(newTable(feed_.model(), "runs", "Runs")),
      search_(new SearchField("Filter by job")), outcome_(named(new QComboBox, "outcome", "Outcome")),
      period_(named(new QComboBox, "period", "Time")), count_(mutedLabel()),
      pane_(new RunPane(session, actions)) {
    fillFilters();
    table_->sortByColumn(RunsModel::TimeColumn, Qt::DescendingOrder);
    table_->holdRowsStill();
    table_->hideColumn(RunsModel::UsedColumn);
    table_->addActions(actions.forRuns() << actions.trigger << actions.pause << actions.resume);
    setFocusProxy(table_);
    auto* list = new QWidget;
    QVBoxLayout* column = tightColumn(list);
    column->addLayout(headingRow({search_, outcome_, period_, nullptr, count_}));
    column->addWidget(table_);
    auto* detail = new DetailFrame(
        pane_, {Glyph::Terminal, "Select a run", "Its output shows here, live while it runs."});
    tightColumn(this)->addWidget(newSplitter("runsSplitter", Qt::Horizontal, list, detail, 51));

    connect(search_, &SearchField::settled, this, &RunsPage::applyFilters);
    connect(outcome_, &QComboBox::currentIndexChanged, this, &RunsPage::applyFilters);
    connect(period_, &QComboBox::currentIndexChanged, this, &RunsPage::applyFilters);
    connect(table_, &Table::selectionEdited, this, &RunsPage::openSelected);
    connect(&feed_.model(), &TableModel::updated, this, &RunsPage::refreshIfVisible);
    connect(&session, &Session::targetChanged, search_, &QLineEdit::clear);
    connect(pane_, &Page::jobChosen, this, &Page::jobChosen);
    connect(pane_, &Page::selectionEdited, this, &Page::selectionEdited);
}

void RunsPage::fillFilters() {
    QList<Outcome> wrong;
    outcome_->addItem("Any outcome");
    for (int value = 0; value < int(Outcome::Unknown); ++value) {
        const auto outcome = Outcome(value);
        outcome_->addItem(iconOf(lookOf(outcome).glyph, lookOf(outcome).tone),
                          outcomeText({.outcome = outcome}), QVariant::fromValue(QList{outcome}));
        if (wentWrong(outcome)) {
            wrong.append(outcome);
        }
    }
    outcome_->insertItem(1, iconOf(Glyph::Alert, Tone::Bad), "Went wrong", QVariant::fromValue(wrong));
    outcome_->setMaxVisibleItems(outcome_->count());
    for (const auto& [text, minutes] : {std::pair("Any time", 0),
                                        {"Last 5 minutes", 5},
                                        {"Last hour", 60},
                                        {"Last 24 hours", 24 * 60},
                                        {"Last 7 days", 7 * 24 * 60}}) {
        period_->addItem(text, minutes);
    }
}

Selection RunsPage::selection() const {
    const std::optional<Run>& run = pane_->run();
    return run ? Selection{.jobs = {run->job}, .run = run} : Selection();
}

void RunsPage::showRun(const Run& run) {
    search_->setText(run.job);
    outcome_->setCurrentIndex(0);
    period_->setCurrentIndex(0);
    table_->clearSelection();
    pane_->setRun(run);
    applyFilters();
}

void RunsPage::showEvent(QShowEvent* /*event*/) {
    applyFilters();
}

void RunsPage::hideEvent(QHideEvent* /*event*/) {
    feed_.suspend();
}

void RunsPage::applyFilters() {
    const auto jobs = session_.jobs().namesLike(search_->text());
    if (!jobs || !isVisible()) {
        return feed_.clear();
    }
    const std::chrono::minutes period(period_->currentData().toInt());
    feed_.follow({.jobs = *jobs,
                  .outcomes = outcome_->currentData().value<QList<Outcome>>(),
                  .since = period == 0min ? std::nullopt : std::optional(session_.clock().now() - period),
                  .limit = mostListedRuns});
}

void RunsPage::refresh() {
    search_->setLoading(feed_.isLoading());
    count_->setText(feed_.isFull() ? "Newest " + numberText(mostListedRuns)
                                   : countText(feed_.model().total(), "run"));
    const bool filtered =
        !search_->text().isEmpty() || outcome_->currentIndex() > 0 || period_->currentIndex() > 0;
    table_->setEmptyState(emptyState(
        feed_.isLoading()            ? EmptyState{Glyph::Clock, "Loading…", {}}
        : !feed_.problem().isEmpty() ? EmptyState{Glyph::Alert, "Cannot read the runs", feed_.problem()}
        : filtered
            ? EmptyState{Glyph::Search, "No run matches", "Widen the filters above."}
            : EmptyState{Glyph::Terminal, "No runs yet", "Trigger a job, or wait for its next firing."}));
    if (pane_->run() && table_->currentKey().isEmpty()) {
        table_->select(pane_->run()->id);
    }
}

/// The pane keeps its run when that leaves the list.
void RunsPage::openSelected() {
    if (const Run* run = feed_.model().find(table_->currentKey())) {
        pane_->setRun(*run);
    }
}

} // namespace solocron::ui
