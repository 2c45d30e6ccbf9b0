#include "ui/widgets/charts/run_bars.h"

#include "ui/models/text/words.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/painting.h"

namespace solocron::ui {
namespace {

constexpr double markRoom = 8;
constexpr double shortestBar = 3;

} // namespace

RunBars::RunBars(std::span<const Run> runs, const QRectF& box, double pitch, Instant now)
    : runs_(runs.last(std::min(runs.size(), size_t(std::max(0.0, box.width() / pitch))))), box_(box),
      pitch_(pitch), now_(now) {
    for (const Run& run : runs_) {
        longest_ = std::max(longest_, lengthOf(run, now).value_or(0ms));
    }
}

QRectF RunBars::slot(size_t position) const {
    return {box_.right() - double(runs_.size() - position) * pitch_, box_.top(), pitch_, box_.height()};
}

double RunBars::heightOf(Duration length) const {
    const double share = double(length.count()) / double(longest_.count());
    return std::round(std::max(shortestBar, share * (box_.height() - markRoom)));
}

void RunBars::paint(QPainter& painter, const Run* highlighted) const {
    painter.fillRect(QRectF(box_.bottomLeft(), QSizeF(box_.width(), 1)), colours().line);
    for (size_t position = 0; position < runs_.size(); ++position) {
        const Run& run = runs_[position];
        const QRectF column = slot(position);
        if (&run == highlighted) {
            paintRounded(painter, column, colours().hover, 2);
        }
        const auto length = lengthOf(run, now_);
        const double height = length ? heightOf(*length) : 0;
        const QRectF bar(column.left() + 1, column.bottom() - height, pitch_ - 2, height);
        const QColor colour = colourOf(lookOf(run.outcome).tone);
        if (run.outcome == Outcome::Running) {
            painter.fillRect(bar, colour);
            painter.fillRect(bar.adjusted(1, 1, -1, 0), colours().selection);
        } else {
            painter.fillRect(bar, faded(colour, run.outcome == Outcome::Succeeded ? 0.7 : 1));
        }
        paintOutcomeMark(painter, run.outcome, {bar.center().x(), bar.top() - markRoom / 2}, 2.4);
    }
}

const Run* RunBars::runAt(const QPointF& point) const {
    const double position = (point.x() - slot(0).left()) / pitch_;
    return position >= 0 && position < double(runs_.size()) ? &runs_[size_t(position)] : nullptr;
}

void paintOutcomeMark(QPainter& painter, Outcome outcome, const QPointF& centre, double radius) {
    if (outcome == Outcome::Succeeded || outcome == Outcome::Running) {
        return;
    }
    const QColor colour = colourOf(lookOf(outcome).tone);
    painter.save();
    painter.setRenderHint(QPainter::Antialiasing);
    painter.translate(centre);
    painter.scale(radius, radius);
    painter.setPen(QPen(colour, 1.3 / radius));
    painter.setBrush(colour);
    switch (outcome) {
    case Outcome::Failed:
        painter.drawLines(QList<QLineF>{{-1, -1, 1, 1}, {1, -1, -1, 1}});
        break;
    case Outcome::TimedOut:
        painter.drawPolygon(QPolygonF({{-1, -1}, {1, -1}, {0, 0.8}}));
        break;
    case Outcome::Missed:
        painter.drawPolygon(QPolygonF({{-1, 1}, {1, 1}, {0, -0.8}}));
        break;
    case Outcome::Lost:
        painter.drawPolygon(QPolygonF({{-1, 0}, {0, -1}, {1, 0}, {0, 1}}));
        break;
    case Outcome::Cancelled:
        painter.drawLine(QLineF(-1, 0, 1, 0));
        break;
    default:
        painter.setBrush(Qt::NoBrush);
        painter.drawEllipse(QPointF(), 0.9, 0.9);
    }
    painter.restore();
}

} // namespace solocron::ui
