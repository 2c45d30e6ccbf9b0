#include "ui/pages/timeline_page.h"

#include "ui/models/text/words.h"
#include "ui/pages/panes/upcoming_list.h"
#include "ui/theme/glyphs.h"
#include "ui/widgets/basic/parts.h"
#include "ui/widgets/table/search_field.h"
#include "ui/widgets/timeline/timeline.h"

#include <QScrollArea>
#include <QSplitter>

namespace solocron::ui {
namespace {

constexpr int mostTimelineRuns = 5000;

/// Wide enough for a few firings of a typical job.
Duration fittingSpan(const JobsModel& jobs) {
    std::vector<Duration> gaps;
    jobs.forEach([&](const client::JobStatus& job) {
        const auto after =
            job.nextAt && gaps.size() < 200 ? job.definition->schedule.next(*job.nextAt) : std::nullopt;
        if (after) {
            gaps.push_back(*after - *job.nextAt);
        }
    });
    std::ranges::sort(gaps);
    const Duration typical = gaps.empty() ? 15min : gaps[gaps.size() / 2];
    // With a great many jobs, no more than the runs that can be shown.
    const Duration filled = typical * mostTimelineRuns / std::max<qsizetype>(1, jobs.total());
    return std::chrono::ceil<std::chrono::minutes>(std::min<Duration>({4 * typical, filled, 48h}));
}

/// The end of time if it is not going to fire.
Instant nextFiringOf(const client::JobStatus& job) {
    return job.state == client::JobState::Active && job.nextAt
               ? *job.nextAt
               : fromEpochMs(std::numeric_limits<qint64>::max() / 2);
}

} // namespace

TimelinePage::TimelinePage(Session& session)
    : Page(session), feed_(session), timeline_(new Timeline(session.clock())),
      search_(new SearchField("Filter by job")), extent_(mutedLabel()),
      now_(new QAction(iconOf(Glyph::Clock), "Now", this)),
      listed_(new QAction(iconOf(Glyph::List), "Next 24 hours", this)), list_(new UpcomingList(session)) {
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setWidget(timeline_);
    area->setFocusPolicy(Qt::NoFocus);
    QVBoxLayout* column = tightColumn(this);
    column->addLayout(createTools());
    column->addWidget(newSplitter("timelineSplitter", Qt::Horizontal, area, list_, 68), 1);
    list_->hide();
    setFocusProxy(timeline_);

    settler_.setSingleShot(true);
    settler_.setInterval(200ms);
    animator_.setSingleShot(true);
    animator_.setInterval(150ms);
    connect(&settler_, &QTimer::timeout, this, &TimelinePage::followView);
    connect(&animator_, &QTimer::timeout, this, &TimelinePage::showLanes);
    connect(search_, &QLineEdit::textChanged, &settler_, qOverload<>(&QTimer::start));
    connect(timeline_, &Timeline::viewChanged, &settler_, qOverload<>(&QTimer::start));
    connect(timeline_, &Timeline::viewChanged, this, &TimelinePage::refresh);
    connect(timeline_, &Timeline::runChosen, this, &Page::runChosen);
    connect(timeline_, &Timeline::jobChosen, this, &Page::jobChosen);
    connect(timeline_, &Timeline::othersChosen, this, [this] { listed_->setChecked(true); });
    connect(listed_, &QAction::toggled, list_, &QWidget::setVisible);
    connect(list_, &Page::runChosen, this, &Page::runChosen);
    connect(list_, &Page::jobChosen, this, &Page::jobChosen);
    connect(search_, &QLineEdit::textChanged, list_, &UpcomingList::setSearch);
    connect(&session, &Session::updateArrived, this, [this](const client::Update& update) {
        for (const client::JobStatus& job : update.jobs) {
            if (const auto other = others_.find(job.name); other != others_.end()) {
                *other = nextFiringOf(job);
            }
        }
    });
    connect(&session, &Session::stale, &settler_, qOverload<>(&QTimer::start));
    connect(&session, &Session::targetChanged, this, [this] { fitted_ = false; });
    connect(&session, &Session::ticked, this, &TimelinePage::showComing);
    connect(&feed_.model(), &TableModel::updated, this, &TimelinePage::refreshIfVisible);
}

QLayout* TimelinePage::createTools() {
    auto* zoomIn = new QAction(iconOf(Glyph::ZoomIn), "Zoom in (+)", this);
    auto* zoomOut = new QAction(iconOf(Glyph::ZoomOut), "Zoom out (−)", this);
    listed_->setCheckable(true);
    listed_->setToolTip("List what is to come");
    now_->setToolTip("Move with time again (Home)");
    connect(zoomIn, &QAction::triggered, this, [this] { timeline_->zoom(0.5); });
    connect(zoomOut, &QAction::triggered, this, [this] { timeline_->zoom(2); });
    connect(now_, &QAction::triggered, timeline_, &Timeline::showNow);
    return headingRow({search_, named(actionButton(zoomOut, Qt::ToolButtonIconOnly), "zoomOut", "Zoom out"),
                       named(actionButton(zoomIn, Qt::ToolButtonIconOnly), "zoomIn", "Zoom in"),
                       named(actionButton(now_), "now"), nullptr, extent_,
                       named(actionButton(listed_), "next24")});
}

void TimelinePage::showEvent(QShowEvent* /*event*/) {
    refresh();
    followView();
    showLanes();
}

void TimelinePage::hideEvent(QHideEvent* /*event*/) {
    feed_.suspend();
}

void TimelinePage::followView() {
    if (!isVisible()) {
        return;
    }
    const auto jobs = session_.jobs().namesLike(search_->text());
    const Instant until = timeline_->from() + timeline_->span();
    if (jobs) {
        feed_.follow({.jobs = *jobs,
                      .since = timeline_->from() - timeline_->span() / 2,
                      .until = timeline_->followsNow() ? std::nullopt : std::optional(until),
                      .limit = mostTimelineRuns});
    } else {
        feed_.clear();
    }
    comingBasis_.reset();
    showComing();
}

void TimelinePage::refresh() {
    if (session_.isLoaded() && session_.jobs().total() > 0 && !std::exchange(fitted_, true)) {
        timeline_->showSpan(fittingSpan(session_.jobs()));
    }
    now_->setEnabled(!timeline_->followsNow());
    const QString count = feed_.isLoading() ? "loading…"
                          : feed_.isFull()  ? "only the newest " + countText(mostTimelineRuns, "run")
                                            : QString();
    extent_->setText(
        dotted({tickingText(timeline_->span()) + " across", count, oneLine(feed_.problem(), 60)}));
    timeline_->setEmptyState(
        emptyState({Glyph::Lanes, "No nodes", "Each node that joins gets a lane here."}));
    if (!animator_.isActive()) {
        animator_.start();
    }
}

void TimelinePage::showLanes() {
    QStringList nodes;
    session_.nodes().forEach([&](const client::NodeStatus& node) {
        if (node.state != client::NodeState::Stopped) {
            nodes.append(node.name);
        }
    });
    std::vector<Lane> lanes = lanesOf(nodes, feed_.model().inOrder());
    for (Lane& lane : lanes) {
        const client::NodeStatus* node = session_.nodes().find(lane.node);
        if (node != nullptr && node->state == client::NodeState::Silent) {
            lane.silentSince = node->seenAt;
        }
    }
    timeline_->setLanes(std::move(lanes));
}

/// The jobs that fire soonest, by name.
void TimelinePage::chooseComing() {
    const QString typed = search_->text().trimmed();
    std::vector<std::pair<Instant, QString>> jobs;
    session_.jobs().forEach([&](const client::JobStatus& job) {
        const bool isScheduled = job.nextAt || job.definition->schedule.fixedDelay();
        if (isScheduled && job.state != client::JobState::Retired &&
            job.name.contains(typed, Qt::CaseInsensitive)) {
            jobs.emplace_back(nextFiringOf(job), job.name);
        }
    });
    const auto soonest = jobs.begin() + std::min(std::ssize(jobs), timeline_->roomForComing());
    std::ranges::partial_sort(jobs, soonest);
    coming_.clear();
    others_.clear();
    std::for_each(jobs.begin(), soonest, [this](const auto& job) { coming_.append(job.second); });
    std::for_each(soonest, jobs.end(), [this](const auto& job) { others_.insert(job.second, job.first); });
    coming_.sort();
}

void TimelinePage::showComing() {
    if (!isVisible()) {
        return;
    }
    const std::pair basis(session_.index().definitionRevision(), timeline_->roomForComing());
    if (std::exchange(comingBasis_, basis) != basis) {
        chooseComing();
    }
    std::vector<Timeline::Coming> coming;
    for (const QString& name : std::as_const(coming_)) {
        const client::JobStatus& job = *session_.jobs().find(name);
        const bool willFire = job.state == client::JobState::Active;
        coming.push_back({name, willFire ? job.definition->schedule : Schedule(),
                          willFire && job.running.empty() ? job.nextAt : std::nullopt});
    }
    timeline_->setComing(std::move(coming), {others_.begin(), others_.end()});
}

} // namespace solocron::ui
