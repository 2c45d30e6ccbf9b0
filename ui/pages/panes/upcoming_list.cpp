#include "ui/pages/panes/upcoming_list.h"

#include "ui/widgets/basic/parts.h"

namespace solocron::ui {
namespace {

constexpr int mostWaitingRuns = 1000;

} // namespace

UpcomingList::UpcomingList(Session& session)
    : Page(session), model_(session.clock(), session.jobs()),
      table_(newTable(model_, "upcoming", "The next 24 hours")) {
    tightColumn(this)->addWidget(table_);
    setFocusProxy(table_);
    connect(table_, &Table::activated, this, [this](const QModelIndex& index) {
        if (const UpcomingRow* row = model_.find(index.data(keyRole).toString())) {
            row->run ? Q_EMIT runChosen(Run(*row->run)) : Q_EMIT jobChosen(QString(row->job));
        }
    });
    connect(&session, &Session::updateArrived, this, [this](const client::Update& update) {
        if (isVisible()) {
            changed_ += QSet<QString>(update.removedJobs.begin(), update.removedJobs.end());
            for (const client::JobStatus& job : update.jobs) {
                changed_.insert(job.name);
            }
        }
    });
    connect(&session, &Session::targetChanged, this, [this] {
        model_.replace({});
        nextReading_ = {};
    });
}

void UpcomingList::showEvent(QShowEvent* event) {
    nextReview_ = {};
    Page::showEvent(event);
}

void UpcomingList::refresh() {
    if (BootClock::now() >= nextReview_) {
        nextReview_ = BootClock::now() + 1min;
        model_.forEach([this](const UpcomingRow& row) { changed_.insert(row.job); });
        session_.jobs().forEach([this](const client::JobStatus& job) { changed_.insert(job.name); });
    }
    QSet<QString> some;
    for (auto job = changed_.cbegin();
         job != changed_.cend() && size_t(some.size()) < UpcomingModel::rowsPerTurn;) {
        some.insert(*job);
        job = changed_.erase(job);
    }
    model_.reviewJobs(some);
    if (!changed_.isEmpty()) {
        QTimer::singleShot(1ms, this, &UpcomingList::refreshIfVisible);
    }
    if (BootClock::now() >= nextReading_ && session_.isConnected()) {
        readWaitingRuns();
    }
    table_->setEmptyState(
        emptyState({Glyph::Clock, model_.total() > 0 ? "No job matches" : "Nothing is due", {}}));
}

/// Queued runs are not announced. Reading them takes no more than a tenth of the time.
void UpcomingList::readWaitingRuns() {
    nextReading_ = BootTime::max();
    const auto rest = [this, began = BootClock::now()] {
        nextReading_ = BootClock::now() + 10 * (BootClock::now() - began) + 1s;
    };
    const client::RunQuery query{.outcomes = {Outcome::Queued},
                                 .until = session_.clock().now() + UpcomingModel::horizon,
                                 .limit = mostWaitingRuns};
    session_.ask(
        this, [query](client::Console& console) { return console.runs(query); },
        [this, rest](const std::vector<Run>& runs) {
            rest();
            model_.setWaitingRuns(runs);
        },
        [rest](const QString&) { rest(); });
}

} // namespace solocron::ui
