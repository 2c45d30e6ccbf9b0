#include "ui/models/text/words.h"
#include "ui/widgets/timeline/timeline.h"

#include <QKeyEvent>

namespace solocron::ui {

void Timeline::keyPressEvent(QKeyEvent* event) {
    switch (const int key = event->key()) {
    case Qt::Key_Plus:
    case Qt::Key_Equal:
    case Qt::Key_Minus:
        return zoom(key == Qt::Key_Minus ? 2 : 0.5);
    case Qt::Key_PageUp:
    case Qt::Key_PageDown:
        return setView(from() + (key == Qt::Key_PageUp ? -span_ : span_) / 2, span_);
    case Qt::Key_Home:
        return showNow();
    case Qt::Key_Left:
    case Qt::Key_Right:
        return stepAlong(key == Qt::Key_Left ? -1 : 1);
    case Qt::Key_Up:
    case Qt::Key_Down:
        return stepAcross(key == Qt::Key_Up ? -1 : 1);
    case Qt::Key_Return:
    case Qt::Key_Enter:
        if (const Place place = find(markedRun_); place.bar) {
            Q_EMIT runChosen(Run(place.bar->run));
        }
        return;
    default:
        QWidget::keyPressEvent(event);
    }
}

void Timeline::stepAlong(int direction) {
    const Place place = find(markedRun_);
    if (place.bar == nullptr) {
        return stepAcross(1);
    }
    const auto& bars = lanes_[place.lane].bars;
    markRun(bars[std::clamp<qsizetype>(place.bar - bars.data() + direction, 0, std::ssize(bars) - 1)].run);
}

/// To the run that is nearest in time, in the next lane that has any.
void Timeline::stepAcross(int direction) {
    const Place place = find(markedRun_);
    const Instant time = place.bar ? startOf(place.bar->run) : from() + span_;
    const auto distance = [time](const Lane::Bar& bar) { return std::chrono::abs(startOf(bar.run) - time); };
    for (size_t lane = place.bar ? place.lane + direction : 0; lane < lanes_.size(); lane += direction) {
        if (!lanes_[lane].bars.empty()) {
            return markRun(std::ranges::min_element(lanes_[lane].bars, {}, distance)->run);
        }
    }
}

void Timeline::markRun(const Run& run) {
    markedRun_ = run.id;
    setAccessibleDescription(summaryText(run, clock_.now()));
    if (const Instant time = startOf(run); time < from() || time > from() + span_) {
        setView(time - span_ / 2, span_);
    }
    update();
}

} // namespace solocron::ui
