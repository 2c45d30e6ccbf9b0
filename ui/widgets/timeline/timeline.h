#pragma once

#include "schedule/schedule.h"
#include "ui/models/text/clock.h"
#include "ui/widgets/basic/painting.h"
#include "ui/widgets/timeline/timeline_lanes.h"

#include <QWidget>

namespace solocron::ui {

/// A lane per node with its runs as bars, a line for now, and the coming firings to its right.
/// The wheel or + and - zoom; dragging or Page Up and Down pan; the arrow keys step through the runs.
class Timeline : public QWidget {
    Q_OBJECT

public:
    struct Coming {
        QString job;
        Schedule schedule;
        /// Where the schedule cannot tell it, as for `@delay`.
        std::optional<Instant> next;
    };

    explicit Timeline(const Clock& clock);

    void setLanes(std::vector<Lane> lanes);
    /// `others` are the next firings of the jobs that have no row of their own.
    void setComing(std::vector<Coming> coming, std::vector<Instant> others = {});
    /// How many jobs can have a row of their own.
    std::ptrdiff_t roomForComing() const;
    const std::vector<Coming>& coming() const { return coming_; }
    const std::vector<Lane>& lanes() const { return lanes_; }
    void setEmptyState(const EmptyState& state);

    Instant from() const { return fixedFrom_.value_or(clock_.now() - span_ * 3 / 4); }
    Duration span() const { return span_; }
    /// Whether the view moves with time.
    bool followsNow() const { return !fixedFrom_; }
    /// A factor below 1 zooms in.
    void zoom(double factor);
    void showNow();
    /// Shows about this much time around now.
    void showSpan(Duration span);

    /// Where the run is drawn; null if it is in no lane.
    QRectF placeOf(const QString& runId) const;
    /// Where the row of the other jobs is; null if there are none.
    QRectF placeOfOthers() const;

Q_SIGNALS:
    void viewChanged();
    void runChosen(const solocron::Run& run);
    void jobChosen(const QString& job);
    /// The row of the jobs that have none of their own was clicked.
    void othersChosen();

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void keyPressEvent(QKeyEvent* event) override;

private:
    /// Where things are at one moment.
    struct Frame {
        QRectF plot;
        Instant now;
        Instant from;
        Duration span;

        double x(Instant time) const;
        Instant timeAt(double x) const;
    };
    struct Place {
        size_t lane = 0;
        const Lane::Bar* bar = nullptr;
    };

    Frame frame() const;
    QRectF laneBox(const Frame& frame, size_t lane) const;
    QRectF barBox(const Frame& frame, size_t lane, const Lane::Bar& bar) const;
    QRectF comingBox(const Frame& frame, size_t row) const;
    Place find(const QString& runId) const;
    const Run* runAt(const QPointF& point) const;
    const Coming* comingAt(const QPointF& point) const;

    void setView(std::optional<Instant> from, Duration span);
    void zoomAbout(double factor, double x);
    void stepAlong(int direction);
    void stepAcross(int direction);
    void markRun(const Run& run);

    void paintAxis(QPainter& painter, const Frame& frame) const;
    void paintLaneTitle(QPainter& painter, const Frame& frame, size_t lane) const;
    void paintLane(QPainter& painter, const Frame& frame, size_t lane) const;
    void paintComing(QPainter& painter, const Frame& frame) const;
    void paintOthers(QPainter& painter, const Frame& frame) const;
    void paintNow(QPainter& painter, const Frame& frame) const;

    const Clock& clock_;
    std::vector<Lane> lanes_;
    std::vector<Coming> coming_;
    std::vector<Instant> others_;
    EmptyState empty_;
    Duration span_ = 2min;
    std::optional<Instant> fixedFrom_;
    QString markedRun_;
    QPointF pressedAt_;
    Instant pressedFrom_;
    bool dragging_ = false;
};

} // namespace solocron::ui
