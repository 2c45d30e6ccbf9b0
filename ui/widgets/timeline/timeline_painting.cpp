#include "ui/models/text/words.h"
#include "ui/theme/theme.h"
#include "ui/widgets/charts/run_bars.h"
#include "ui/widgets/timeline/timeline.h"

namespace solocron::ui {
namespace {

/// The shortest round step that leaves room for its labels.
Duration axisStep(Duration atLeast) {
    static constexpr Duration steps[] = {1s,    2s,    5s, 10s, 15s, 30s, 1min, 2min, 5min, 10min,
                                         15min, 30min, 1h, 2h,  3h,  6h,  12h,  24h,  48h};
    return *std::find_if(std::begin(steps), std::end(steps) - 1,
                         [&](Duration step) { return step >= atLeast; });
}

QString axisLabel(Instant time, Duration step) {
    const QDateTime shown = shownTime(time);
    const bool midnight = shown.time() == QTime(0, 0);
    return QLocale::c().toString(shown, midnight ? "d MMM" : step < 1min ? "HH:mm:ss" : "HH:mm");
}

/// The room that labels and marks have taken, so that none is printed over another.
class LabelRoom {
public:
    /// False, and takes nothing, if some of it is taken.
    bool take(const QRectF& box) {
        const bool isFree =
            std::ranges::none_of(taken_, [&](const QRectF& other) { return other.intersects(box); });
        if (isFree) {
            taken_.push_back(box);
        }
        return isFree;
    }

private:
    std::vector<QRectF> taken_;
};

bool isSliver(const QRectF& box) {
    return box.width() < 8 || box.height() < 12;
}

bool hasMark(const Run& run) {
    return run.outcome != Outcome::Succeeded && run.outcome != Outcome::Running;
}

void paintTimelineBar(QPainter& painter, const QRectF& box, const Run& run) {
    const QColor colour = colourOf(lookOf(run.outcome).tone);
    isSliver(box) ? painter.fillRect(box.toRect(), faded(colour, hasMark(run) ? 1 : 0.7))
                  : paintRounded(painter, box.toRect(), faded(colour, 0.22), 3, faded(colour, 0.85));
}

void paintBarLabel(QPainter& painter, const QRectF& box, const Run& run, const QRectF& lane,
                   LabelRoom& room) {
    QRectF inside = box.intersected(lane).adjusted(5, 0, -3, 0);
    if (hasMark(run) && box.height() >= 12) {
        const QPointF centre(isSliver(box) ? box.right() + 6 : std::min(inside.left() + 3, box.center().x()),
                             box.center().y());
        if (room.take({centre - QPointF(4, 4), QSizeF(8, 8)})) {
            paintOutcomeMark(painter, run.outcome, centre, 3);
        }
        inside.setLeft(inside.left() + 11);
    }
    if (inside.width() > 36 && box.height() >= painter.fontMetrics().height() && room.take(inside)) {
        paintText(painter, inside, oneLine(run.job), colours().text);
    }
}

} // namespace

void Timeline::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.fillRect(rect(), colours().surface);
    painter.fillRect(0, 0, width(), 1, hasFocus() ? faded(colours().accent, 0.6) : colours().line);
    if (lanes_.empty()) {
        paintEmptyState(painter, rect(), empty_);
        return;
    }
    const Frame current = frame();
    painter.setFont(scaledFont(font(), 0.9));
    paintAxis(painter, current);
    for (size_t lane = 0; lane < lanes_.size(); ++lane) {
        paintLane(painter, current, lane);
    }
    painter.setClipRect(current.plot.adjusted(0, -current.plot.top(), 0, 0));
    paintComing(painter, current);
    paintOthers(painter, current);
    paintNow(painter, current);
    if (const QRectF marked = placeOf(markedRun_); !marked.isNull()) {
        paintRounded(painter, marked.adjusted(-3, -3, 3, 3), Qt::transparent, 4, colours().text);
    }
}

void Timeline::paintAxis(QPainter& painter, const Frame& frame) const {
    const Duration step = axisStep(frame.timeAt(frame.plot.left() + 90) - frame.from);
    const Duration zone = std::chrono::seconds(shownTime(frame.from).offsetFromUtc());
    const Instant first = frame.from + step - (frame.from + zone).time_since_epoch() % step;
    LabelRoom room;
    room.take({frame.x(frame.now) - 22, 0, 44, frame.plot.top()});
    const QString date = QLocale::c().toString(shownTime(frame.from), "d MMM");
    paintText(painter, {12, 0, 70, frame.plot.top()}, date, colours().muted);
    room.take({0, 0, 18.0 + painter.fontMetrics().horizontalAdvance(date), frame.plot.top()});
    for (Instant time = first; time < frame.from + frame.span; time += step) {
        const double x = std::round(frame.x(time));
        painter.fillRect(QRectF(x, frame.plot.top(), 1, frame.plot.height()), faded(colours().line, 0.55));
        const QString label = axisLabel(time, step);
        const double half = painter.fontMetrics().horizontalAdvance(label) / 2.0 + 3;
        if (const QRectF box(x - half, 0, 2 * half, frame.plot.top());
            box.right() < width() && room.take(box)) {
            paintText(painter, box, label, colours().muted, Qt::AlignHCenter);
        }
    }
    painter.fillRect(QRectF(0, frame.plot.top() - 1, width(), 1), colours().line);
    painter.fillRect(QRectF(frame.plot.topLeft(), QSizeF(1, frame.plot.height())), colours().line);
}

void Timeline::paintLaneTitle(QPainter& painter, const Frame& frame, size_t lane) const {
    const QRectF box = laneBox(frame, lane);
    const QString& node = lanes_[lane].node;
    const std::optional<Instant> silentSince = lanes_[lane].silentSince;
    const QRectF line(12, box.top() + 8, box.left() - 16, 17);
    if (silentSince) {
        const double left = std::max(box.left(), frame.x(*silentSince));
        const QRectF silence(left, box.top(), std::max(0.0, frame.x(frame.now) - left), box.height());
        painter.fillRect(QRectF(0, box.top(), box.left(), box.height()), faded(colours().bad, 0.1));
        painter.fillRect(silence, QBrush(faded(colours().bad, 0.35), Qt::BDiagPattern));
        paintText(painter, line.translated(0, line.height()),
                  "silent " + tickingText(frame.now - *silentSince), colours().bad);
    }
    painter.fillRect(QRectF(0, box.bottom() - 1, width(), 1), colours().line);
    painter.save();
    painter.setFont(scaledFont(font(), 1, !node.isEmpty()));
    paintText(painter, line, node.isEmpty() ? "Did not run" : oneLine(node),
              node.isEmpty() ? colours().muted
              : silentSince  ? colours().bad
                             : colours().text);
    painter.restore();
}

void Timeline::paintLane(QPainter& painter, const Frame& frame, size_t lane) const {
    paintLaneTitle(painter, frame, lane);
    const QRectF box = laneBox(frame, lane);
    painter.setClipRect(box);
    // What went wrong is drawn last and labelled first, so that a crowd of successes cannot hide it.
    std::vector<std::pair<QRectF, const Run*>> painted;
    for (const bool wrong : {false, true}) {
        std::vector<int> paintedAt(lanes_[lane].tracks, -1);
        for (const Lane::Bar& bar : lanes_[lane].bars) {
            const QRectF place = wentWrong(bar.run.outcome) == wrong ? barBox(frame, lane, bar) : QRectF();
            if (place.intersects(box) &&
                std::exchange(paintedAt[bar.track], int(place.right())) != int(place.right())) {
                paintTimelineBar(painter, place, bar.run);
                painted.emplace_back(place, &bar.run);
            }
        }
    }
    // A sliver's mark stands beside it, where it must not seem to be another bar's.
    LabelRoom room;
    LabelRoom besideBars;
    for (const auto& [place, run] : painted) {
        if (!isSliver(place)) {
            besideBars.take(place);
        }
    }
    for (auto bar = painted.rbegin(); bar != painted.rend(); ++bar) {
        paintBarLabel(painter, bar->first, *bar->second, box, isSliver(bar->first) ? besideBars : room);
    }
    painter.setClipping(false);
}

/// A row for each job: which node will take a firing is not known until it is claimed.
void Timeline::paintComing(QPainter& painter, const Frame& frame) const {
    const QRectF first = comingBox(frame, 0);
    if (first.width() <= 0) {
        return;
    }
    painter.fillRect(QRectF(first.left(), frame.plot.top(), first.width(), frame.plot.height()),
                     colours().window);
    for (size_t row = 0; row < coming_.size() && comingBox(frame, row).bottom() <= height(); ++row) {
        const QRectF box = comingBox(frame, row);
        const double y = box.bottom() - 9;
        paintText(painter, {box.left() + 8, box.top(), box.width() - 12, 16}, oneLine(coming_[row].job),
                  colours().muted);
        painter.fillRect(QRectF(box.left(), y, box.width(), 1), colours().line);
        auto firing = coming_[row].schedule.next(std::max(frame.now, frame.from));
        firing = firing || coming_[row].next < frame.now ? firing : coming_[row].next;
        while (firing && *firing < frame.from + frame.span) {
            const double x = frame.x(*firing);
            paintRounded(painter, {x - 3.5, y - 3, 7, 7}, colours().surface, 3.5, colours().accent);
            firing = coming_[row].schedule.next(std::max(*firing, frame.timeAt(x + 7)));
        }
    }
}

void Timeline::paintOthers(QPainter& painter, const Frame& frame) const {
    const QRectF box = comingBox(frame, coming_.size());
    if (others_.empty() || box.width() <= 0) {
        return;
    }
    paintText(painter, {box.left() + 8, box.top(), box.width() - 12, 16},
              countText(std::ssize(others_), "more job") + "…", colours().accent);
    std::vector<bool> painted(size_t(width()) + 1);
    for (const Instant firing : others_) {
        const double x = frame.x(firing);
        if (x > box.left() && x < box.right() && !painted[size_t(x)]) {
            painted[size_t(x)] = true;
            painter.fillRect(int(x), int(box.bottom()) - 13, 2, 9, colours().accent);
        }
    }
}

void Timeline::paintNow(QPainter& painter, const Frame& frame) const {
    const double x = std::round(frame.x(frame.now));
    if (x < frame.plot.left() || x > frame.plot.right()) {
        return;
    }
    const QRectF tag(x - 19, 6, 39, frame.plot.top() - 12);
    painter.fillRect(QRectF(x, tag.bottom(), 1, height()), colours().accent);
    paintRounded(painter, tag, colours().accent, 4);
    paintText(painter, tag, "now", colours().surface, Qt::AlignHCenter);
}

} // namespace solocron::ui
