#pragma once

#include "ui/models/text/clock.h"
#include "ui/widgets/charts/run_bars.h"

#include <QWidget>

namespace solocron::ui {

/// A job's runs as bars against a scale of durations.
class DurationChart : public QWidget {
    Q_OBJECT

public:
    explicit DurationChart(const Clock& clock);

    /// Oldest first.
    void setRuns(std::vector<Run> runs);

Q_SIGNALS:
    void runChosen(const solocron::Run& run);

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF plot() const;
    RunBars bars() const;

    const Clock& clock_;
    std::vector<Run> runs_;
};

} // namespace solocron::ui
