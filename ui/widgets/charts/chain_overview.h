#pragma once

#include "ui/models/text/look.h"

#include <QWidget>

namespace solocron::ui {

/// A long chain at a glance: a slice for each job, in the colour of its outcome.
class ChainOverview : public QWidget {
    Q_OBJECT

public:
    struct Slice {
        QString job;
        Tone tone = Tone::Muted;
    };

    ChainOverview();

    /// In the chain's order. It hides if they are so few that their rows say it all.
    void setSlices(std::vector<Slice> slices);

Q_SIGNALS:
    void jobChosen(const QString& job);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    QRectF placeOf(size_t slice) const;

    std::vector<Slice> slices_;
};

} // namespace solocron::ui
