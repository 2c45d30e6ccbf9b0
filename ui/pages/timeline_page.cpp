#include "ui/pages/timeline_page.h"

#include "ui/models/words.h"
#include "ui/theme/glyphs.h"
#include "ui/widgets/parts.h"
#include "ui/widgets/timeline.h"

#include <QScrollArea>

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

} // namespace

TimelinePage::TimelinePage(Session& session)
    : Page(session), feed_(session), timeline_(new Timeline(session.clock())),
      search_(searchField("Filter by job")), extent_(mutedLabel()),
      now_(new QAction(iconOf(Glyph::Clock), "Now", this)) {
    auto* area = new QScrollArea;
    area->setWidgetResizable(true);
    area->setWidget(timeline_);
    area->setFocusPolicy(Qt::NoFocus);
    QVBoxLayout* column = tightColumn(this);
    column->addLayout(createTools());
    column->addWidget(area, 1);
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
    connect(&session, &Session::stale, &settler_, qOverload<>(&QTimer::start));
    connect(&session, &Session::targetChanged, this, [this] { fitted_ = false; });
    connect(&session, &Session::ticked, this, &TimelinePage::showComing);
    connect(&feed_.model(), &TableModel::updated, this, &TimelinePage::refreshIfVisible);
}

QLayout* TimelinePage::createTools() {
    auto* zoomIn = new QAction(iconOf(Glyph::ZoomIn), "Zoom in (+)", this);
    auto* zoomOut = new QAction(iconOf(Glyph::ZoomOut), "Zoom out (−)", this);
    now_->setToolTip("Move with time again (Home)");
    connect(zoomIn, &QAction::triggered, this, [this] { timeline_->zoom(0.5); });
    connect(zoomOut, &QAction::triggered, this, [this] { timeline_->zoom(2); });
    connect(now_, &QAction::triggered, timeline_, &Timeline::showNow);
    return headingRow({search_, named(actionButton(zoomOut, Qt::ToolButtonIconOnly), "zoomOut", "Zoom out"),
                       named(actionButton(zoomIn, Qt::ToolButtonIconOnly), "zoomIn", "Zoom in"),
                       named(actionButton(now_), "now"), nullptr, extent_});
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
    timeline_->setLanes(lanesOf(nodes, feed_.model().inOrder()));
}

/// The jobs that fire soonest, by name so that their rows keep still.
void TimelinePage::showComing() {
    if (!isVisible()) {
        return;
    }
    const QString typed = search_->text().trimmed();
    std::vector<const client::JobStatus*> jobs;
    session_.jobs().forEach([&](const client::JobStatus& job) {
        if (job.nextAt && job.state == client::JobState::Active &&
            job.name.contains(typed, Qt::CaseInsensitive)) {
            jobs.push_back(&job);
        }
    });
    const auto soonest = jobs.begin() + std::min(std::ssize(jobs), timeline_->roomForComing());
    // A row is worth little to a job that fires before the rows are next chosen.
    const Instant soon = session_.clock().now() + 2s;
    std::ranges::partial_sort(jobs, soonest, {}, [soon](const auto* job) {
        return std::tuple(*job->nextAt < soon, *job->nextAt, QStringView(job->name));
    });
    std::ranges::sort(jobs.begin(), soonest, {}, &client::JobStatus::name);
    std::vector<Timeline::Coming> coming;
    std::for_each(jobs.begin(), soonest,
                  [&](const auto* job) { coming.push_back({job->name, job->definition->schedule}); });
    std::vector<Instant> others;
    std::for_each(soonest, jobs.end(), [&](const auto* job) { others.push_back(*job->nextAt); });
    timeline_->setComing(std::move(coming), std::move(others));
}

} // namespace solocron::ui
