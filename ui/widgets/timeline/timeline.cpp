#include "ui/widgets/timeline/timeline.h"

#include "ui/models/text/words.h"

#include <QApplication>
#include <QMouseEvent>
#include <QToolTip>

namespace solocron::ui {
namespace {

constexpr double laneTitleWidth = 124;
constexpr double axisHeight = 30;
constexpr double notRunLaneHeight = 48;
constexpr double comingRowHeight = 32;
constexpr Duration shortestSpan = 2s;
constexpr Duration longestSpan = 14 * 24h;

Duration scaled(Duration length, double factor) {
    return Duration(qint64(double(length.count()) * factor));
}

} // namespace

double Timeline::Frame::x(Instant time) const {
    const double share = double((time - from).count()) / double(span.count());
    return plot.left() + std::clamp(share, -1.0, 2.0) * plot.width();
}

Instant Timeline::Frame::timeAt(double x) const {
    return from + scaled(span, (x - plot.left()) / plot.width());
}

Timeline::Timeline(const Clock& clock) : clock_(clock) {
    setAccessibleName("Timeline");
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setAttribute(Qt::WA_OpaquePaintEvent);
}

void Timeline::setLanes(std::vector<Lane> lanes) {
    lanes_ = std::move(lanes);
    setMinimumHeight(int(axisHeight + notRunLaneHeight * double(lanes_.size())));
    update();
}

void Timeline::setComing(std::vector<Coming> coming, std::vector<Instant> others) {
    others_ = std::move(others);
    coming_ = std::move(coming);
    update();
}

std::ptrdiff_t Timeline::roomForComing() const {
    return std::max(1, int((frame().plot.height() - 4) / comingRowHeight) - 1);
}

void Timeline::setEmptyState(const EmptyState& state) {
    empty_ = state;
}

Timeline::Frame Timeline::frame() const {
    return {QRectF(rect()).adjusted(laneTitleWidth, axisHeight, 0, 0), clock_.now(), from(), span_};
}

QRectF Timeline::laneBox(const Frame& frame, size_t lane) const {
    const bool hasNotRun = lanes_.back().node.isEmpty();
    const double nodeLanes = std::max(1.0, double(lanes_.size()) - int(hasNotRun));
    const double height = std::floor((frame.plot.height() - (hasNotRun ? notRunLaneHeight : 0)) / nodeLanes);
    return {frame.plot.left(), frame.plot.top() + double(lane) * height, frame.plot.width(),
            lanes_[lane].node.isEmpty() ? notRunLaneHeight : height};
}

QRectF Timeline::barBox(const Frame& frame, size_t lane, const Lane::Bar& bar) const {
    const QRectF box = laneBox(frame, lane).adjusted(0, 6, 0, -4);
    const double pitch = std::min(28.0, box.height() / lanes_[lane].tracks);
    const Run& run = bar.run;
    const Instant end =
        run.startedAt ? run.finishedAt.value_or(frame.now) : run.lastScheduledAt.value_or(run.scheduledAt);
    const double left = frame.x(startOf(run));
    return {left, box.top() + bar.track * pitch, std::max(3.0, frame.x(end) - left),
            std::max(1.0, pitch * 0.85)};
}

QRectF Timeline::comingBox(const Frame& frame, size_t row) const {
    const double left = std::max(frame.plot.left(), frame.x(frame.now));
    return {left, frame.plot.top() + 4 + double(row) * comingRowHeight, frame.plot.right() - left,
            comingRowHeight};
}

Timeline::Place Timeline::find(const QString& runId) const {
    for (size_t lane = 0; lane < lanes_.size() && !runId.isEmpty(); ++lane) {
        for (const Lane::Bar& bar : lanes_[lane].bars) {
            if (bar.run.id == runId) {
                return {lane, &bar};
            }
        }
    }
    return {};
}

QRectF Timeline::placeOf(const QString& runId) const {
    const Place place = find(runId);
    return place.bar ? barBox(frame(), place.lane, *place.bar) : QRectF();
}

QRectF Timeline::placeOfOthers() const {
    return others_.empty() ? QRectF() : comingBox(frame(), coming_.size());
}

const Run* Timeline::runAt(const QPointF& point) const {
    const Frame current = frame();
    const Run* nearest = nullptr;
    double reach = 4;
    for (size_t lane = 0; lane < lanes_.size() && current.plot.contains(point); ++lane) {
        for (const Lane::Bar& bar : lanes_[lane].bars) {
            const QRectF box = barBox(current, lane, bar);
            const double distance = std::max({box.left() - point.x(), point.x() - box.right(),
                                              box.top() - point.y(), point.y() - box.bottom(), 0.0});
            if (distance <= reach) {
                nearest = &bar.run;
                reach = distance;
            }
        }
    }
    return nearest;
}

const Timeline::Coming* Timeline::comingAt(const QPointF& point) const {
    const Frame current = frame();
    for (size_t row = 0; row < coming_.size() && point.x() > current.x(current.now); ++row) {
        if (comingBox(current, row).contains(point)) {
            return &coming_[row];
        }
    }
    return nullptr;
}

void Timeline::setView(std::optional<Instant> from, Duration span) {
    fixedFrom_ = from;
    span_ = span;
    update();
    Q_EMIT viewChanged();
}

void Timeline::zoom(double factor) {
    zoomAbout(factor, frame().plot.center().x());
}

void Timeline::zoomAbout(double factor, double x) {
    const Frame current = frame();
    const Duration span = std::clamp(scaled(span_, factor), shortestSpan, longestSpan);
    const Instant from = current.timeAt(x) - scaled(span, (x - current.plot.left()) / current.plot.width());
    setView(followsNow() ? std::nullopt : std::optional(from), span);
}

void Timeline::showNow() {
    setView({}, span_);
}

void Timeline::showSpan(Duration span) {
    setView({}, std::clamp(span, shortestSpan, longestSpan));
}

bool Timeline::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text;
    if (const Run* run = runAt(help->pos())) {
        text = summaryText(*run, clock_.now());
    } else if (const Coming* coming = comingAt(help->pos())) {
        const auto next = coming->schedule.next(std::max(clock_.now(), frame().timeAt(help->pos().x() - 6)));
        text = oneLine(coming->job) + (next ? '\n' + fullTimeText(*next) : QString());
    }
    QToolTip::showText(help->globalPos(), plainTip(text), this);
    return true;
}

void Timeline::wheelEvent(QWheelEvent* event) {
    const QPoint turn = event->angleDelta();
    if (std::abs(turn.x()) > std::abs(turn.y())) {
        setView(from() - scaled(span_, turn.x() / 1200.0), span_);
    } else {
        zoomAbout(std::pow(0.8, turn.y() / 120.0), event->position().x());
    }
}

void Timeline::mousePressEvent(QMouseEvent* event) {
    pressedAt_ = event->position();
    pressedFrom_ = from();
    dragging_ = false;
}

void Timeline::mouseMoveEvent(QMouseEvent* event) {
    const double moved = event->position().x() - pressedAt_.x();
    const bool held = event->buttons().testFlag(Qt::LeftButton);
    dragging_ = held && (dragging_ || std::abs(moved) >= QApplication::startDragDistance());
    if (dragging_) {
        setCursor(Qt::ClosedHandCursor);
        setView(pressedFrom_ - scaled(span_, moved / frame().plot.width()), span_);
    } else {
        const QPointF point = event->position();
        setCursor(runAt(point) || comingAt(point) || placeOfOthers().contains(point) ? Qt::PointingHandCursor
                                                                                     : Qt::ArrowCursor);
    }
}

void Timeline::mouseReleaseEvent(QMouseEvent* event) {
    unsetCursor();
    if (std::exchange(dragging_, false) || event->button() != Qt::LeftButton) {
        return;
    }
    if (const Run* run = runAt(event->position())) {
        markedRun_ = run->id;
        Q_EMIT runChosen(Run(*run));
    } else if (const Coming* coming = comingAt(event->position())) {
        Q_EMIT jobChosen(QString(coming->job));
    } else if (placeOfOthers().contains(event->position())) {
        Q_EMIT othersChosen();
    }
}

} // namespace solocron::ui
