#include "ui/widgets/charts/trend_chart.h"

#include "ui/models/text/words.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/painting.h"

#include <QHelpEvent>
#include <QToolTip>

namespace solocron::ui {
namespace {

using client::DayStats;

struct DayTally {
    qint64 all = 0;
    qint64 wrong = 0;

    /// Skipped firings are neither runs nor faults.
    DayTally& add(const DayStats& day) {
        for (size_t index = 0; index < day.counts.size(); ++index) {
            all += DayStats::outcomes[index] == Outcome::Skipped ? 0 : day.counts[index];
            wrong += wentWrong(DayStats::outcomes[index]) ? day.counts[index] : 0;
        }
        return *this;
    }
    QString text() const { return numberText(wrong) + " of " + numberText(all) + " went wrong"; }
};

QString dayText(const DayStats& day) {
    const QString lengths =
        day.median && day.p95 && day.longest
            ? QString("\nMedian %1 · p95 %2 · longest %3")
                  .arg(lengthText(*day.median), lengthText(*day.p95), lengthText(*day.longest))
            : QString();
    return day.date() + " (UTC)\n" + DayTally().add(day).text() + lengths;
}

} // namespace

TrendChart::TrendChart(const Clock& clock) : clock_(clock) {
    setObjectName("trend");
    setAccessibleName("The last 90 days");
    setMinimumWidth(DayStats::daysKept);
}

void TrendChart::setDays(std::vector<DayStats> days) {
    days_ = std::move(days);
    std::erase_if(days_,
                  [this](const DayStats& day) { return clock_.now() - day.day >= DayStats::daysKept * 24h; });
    DayTally tally;
    for (const DayStats& day : days_) {
        tally.add(day);
    }
    caption_ = tally.all == 0 ? QString() : tally.text();
    setAccessibleDescription(caption_);
    update();
}

QRectF TrendChart::plot() const {
    return QRectF(rect()).adjusted(0, 2 * fontMetrics().height(), 0, -7);
}

QRectF TrendChart::columnOf(const DayStats& day) const {
    const double pitch = plot().width() / DayStats::daysKept;
    const auto age = double(std::max<qint64>(0, (clock_.now() - day.day) / 24h));
    return {plot().right() - (age + 1) * pitch, plot().top(), pitch < 3 ? pitch : pitch - 1, plot().height()};
}

bool TrendChart::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || days_.empty()) {
        return QWidget::event(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const auto distance = [&](const DayStats& day) {
        return std::abs(columnOf(day).center().x() - help->pos().x());
    };
    QToolTip::showText(help->globalPos(), plainTip(dayText(*std::ranges::min_element(days_, {}, distance))),
                       this);
    return true;
}

void TrendChart::paintEvent(QPaintEvent* /*event*/) {
    if (days_.empty()) {
        return;
    }
    QPainter painter(this);
    painter.setFont(scaledFont(font(), 0.9));
    const Duration longest =
        std::max(1ms, std::ranges::max(days_, {}, &DayStats::median).median.value_or(0ms));
    const QRectF line(0, 0, width(), painter.fontMetrics().height());
    paintText(painter, line, "The last 90 days", colours().muted);
    paintText(painter, line.translated(0, line.height()), caption_, colours().muted);
    painter.fillRect(QRectF(0, plot().bottom(), width(), 1), colours().line);
    for (const DayStats& day : days_) {
        const DayTally tally = DayTally().add(day);
        QRectF bar = columnOf(day);
        bar.setTop(bar.bottom() - std::max(4.0, bar.height() * double(day.median.value_or(0ms).count()) /
                                                    double(longest.count())));
        painter.fillRect(bar, tally.all > 0 ? faded(colours().good, 0.7) : colours().line);
        if (tally.wrong > 0) {
            bar.setHeight(std::max(3.0, bar.height() * double(tally.wrong) / double(tally.all)));
            painter.fillRect(bar, colours().bad);
        }
    }
}

} // namespace solocron::ui
