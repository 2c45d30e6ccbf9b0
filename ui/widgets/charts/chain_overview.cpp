#include "ui/widgets/charts/chain_overview.h"

#include "ui/theme/theme.h"

#include <QMouseEvent>
#include <QPainter>

namespace solocron::ui {
namespace {

constexpr size_t fewestSlices = 9;
constexpr double overviewMargin = 12;
constexpr double narrowestTrouble = 3;

} // namespace

ChainOverview::ChainOverview() {
    setObjectName("overview");
    setAccessibleName("The whole chain");
    setToolTip("The whole chain. Click to go to a job");
    setCursor(Qt::PointingHandCursor);
    setFixedHeight(17);
    hide();
}

void ChainOverview::setSlices(std::vector<Slice> slices) {
    slices_ = std::move(slices);
    setVisible(slices_.size() >= fewestSlices);
    update();
}

/// What went wrong stands taller, and is never too narrow to see or to hit.
QRectF ChainOverview::placeOf(size_t slice) const {
    const double pitch = (width() - 2 * overviewMargin) / double(slices_.size());
    const QRectF box(overviewMargin + double(slice) * pitch, 3, pitch < 4 ? pitch : pitch - 1, 6);
    const double extra = std::max(0.0, narrowestTrouble - box.width()) / 2;
    return slices_[slice].tone == Tone::Bad ? box.adjusted(-extra, -3, extra, 3) : box;
}

void ChainOverview::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    for (const bool isBad : {false, true}) {
        for (size_t slice = 0; slice < slices_.size(); ++slice) {
            if (const Tone tone = slices_[slice].tone; (tone == Tone::Bad) == isBad) {
                painter.fillRect(placeOf(slice), tone == Tone::Muted ? colours().line : colourOf(tone));
            }
        }
    }
}

void ChainOverview::mousePressEvent(QMouseEvent* event) {
    const Slice* nearest = nullptr;
    double least = width();
    for (size_t slice = 0; slice < slices_.size(); ++slice) {
        const double lead = slices_[slice].tone == Tone::Bad ? narrowestTrouble : 0;
        const double distance = std::abs(placeOf(slice).center().x() - event->position().x()) - lead;
        if (distance < least) {
            least = distance;
            nearest = &slices_[slice];
        }
    }
    if (nearest != nullptr) {
        Q_EMIT jobChosen(QString(nearest->job));
    }
}

} // namespace solocron::ui
