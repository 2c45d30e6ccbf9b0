#pragma once

#include "client/lookup/day_stats.h"
#include "ui/models/text/clock.h"

#include <QWidget>

namespace solocron::ui {

/// A bar for each of a job's last 90 days: its height is the median duration, and its red part the share of
/// runs that went wrong.
class TrendChart : public QWidget {
public:
    explicit TrendChart(const Clock& clock);

    void setDays(std::vector<client::DayStats> days);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    QRectF plot() const;
    QRectF columnOf(const client::DayStats& day) const;

    const Clock& clock_;
    std::vector<client::DayStats> days_;
    QString caption_;
};

} // namespace solocron::ui
