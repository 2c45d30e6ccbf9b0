#include "ui/widgets/charts/duration_chart.h"

#include "ui/models/text/words.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/painting.h"

#include <QHelpEvent>
#include <QToolTip>

namespace solocron::ui {

DurationChart::DurationChart(const Clock& clock) : clock_(clock) {
    setAccessibleName("Durations of recent runs");
    setAttribute(Qt::WA_Hover);
    setFixedHeight(72);
}

void DurationChart::setRuns(std::vector<Run> runs) {
    runs_ = std::move(runs);
    update();
}

QRectF DurationChart::plot() const {
    return QRectF(rect()).adjusted(fontMetrics().horizontalAdvance("00 min 00 s"), 2, 0, -7);
}

RunBars DurationChart::bars() const {
    const double pitch = std::floor(plot().width() / double(runs_.size() + 1));
    return {runs_, plot(), std::clamp(pitch, 6.0, 14.0), clock_.now()};
}

bool DurationChart::event(QEvent* event) {
    if (event->type() == QEvent::HoverMove) {
        update();
    } else if (event->type() == QEvent::ToolTip) {
        const auto* help = static_cast<QHelpEvent*>(event);
        const Run* run = bars().runAt(help->pos());
        QToolTip::showText(help->globalPos(), run ? plainTip(summaryText(*run, clock_.now())) : "", this);
        return true;
    }
    return QWidget::event(event);
}

void DurationChart::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (runs_.empty()) {
        paintText(painter, rect(), "No durations yet", colours().muted, Qt::AlignHCenter);
        return;
    }
    const RunBars shown = bars();
    painter.setFont(scaledFont(font(), 0.9));
    for (const Duration length : {0ms, shown.longest() / 2, shown.longest()}) {
        const double y = plot().bottom() - (length == 0ms ? 0 : shown.heightOf(length));
        painter.fillRect(QRectF(plot().left(), y, plot().width(), 1), colours().line);
        paintText(painter, {0, y - 8, plot().left() - 6, 16}, length == 0ms ? "0" : lengthText(length),
                  colours().muted, Qt::AlignRight);
    }
    shown.paint(painter, underMouse() ? shown.runAt(mapFromGlobal(QCursor::pos())) : nullptr);
}

void DurationChart::mouseReleaseEvent(QMouseEvent* event) {
    if (const Run* run = bars().runAt(event->position())) {
        Q_EMIT runChosen(Run(*run));
    }
}

} // namespace solocron::ui
