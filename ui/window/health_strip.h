#pragma once

#include "ui/session/session.h"

#include <QWidget>

class QLabel;

namespace solocron::ui {

class CountChip;

/// Whether everything is fine, the counts that say why not, and how old they are.
class HealthStrip : public QWidget {
    Q_OBJECT

public:
    explicit HealthStrip(Session& session);

Q_SIGNALS:
    /// A filter was switched on: its rows are worth seeing.
    void filtered(solocron::ui::Concern concern);
    void verdictClicked();

protected:
    void mouseReleaseEvent(QMouseEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* /*event*/) override { fitChips(); }

private:
    CountChip* addChip(Concern concern);
    void refresh();
    void refreshChips();
    void fitChips();
    void setFilter(Concern concern, bool on);
    Verdict verdict() const;

    Session& session_;
    QLabel* verdict_;
    QLabel* totals_;
    QLabel* age_;
    Look look_;
    std::array<CountChip*, allConcerns.size()> chips_{};
};

} // namespace solocron::ui
