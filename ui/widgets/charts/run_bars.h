#pragma once

#include "job/run.h"

#include <QPainter>

#include <span>

namespace solocron::ui {

/// Runs as a row of bars, the newest on the right: height for duration, colour and shape for outcome.
class RunBars {
public:
    /// The runs are oldest first, and outlive this. It keeps as many as fit at `pitch` pixels each.
    RunBars(std::span<const Run> runs, const QRectF& box, double pitch, Instant now);

    void paint(QPainter& painter, const Run* highlighted = nullptr) const;
    const Run* runAt(const QPointF& point) const;
    /// The column that a run's bar stands in; 0 is the oldest that is shown.
    QRectF slot(size_t position) const;
    std::span<const Run> runs() const { return runs_; }
    Duration longest() const { return longest_; }
    /// Where a bar of this length ends.
    double heightOf(Duration length) const;

private:
    std::span<const Run> runs_;
    QRectF box_;
    double pitch_;
    Instant now_;
    Duration longest_{1};
};

/// The small shape that tells an outcome without its colour. A success has none.
void paintOutcomeMark(QPainter& painter, Outcome outcome, const QPointF& centre, double radius);

} // namespace solocron::ui
