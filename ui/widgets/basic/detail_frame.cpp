#include "ui/widgets/basic/detail_frame.h"

#include <QEvent>
#include <QLayout>

namespace solocron::ui {

DetailFrame::DetailFrame(QWidget* content, EmptyState empty) : content_(content), empty_(std::move(empty)) {
    setWidget(content);
    setFocusPolicy(Qt::NoFocus);
    content->hide();
    setMinimumWidth(320);
}

bool DetailFrame::viewportEvent(QEvent* event) {
    if (event->type() == QEvent::Resize || event->type() == QEvent::LayoutRequest) {
        fitContent();
    }
    return QScrollArea::viewportEvent(event);
}

/// Qt would give content with wrapped text the height that it prefers, and scroll long before there is need.
void DetailFrame::fitContent() {
    QSize least = content_->isHidden() ? QSize() : content_->minimumSizeHint();
    if (!content_->isHidden() && content_->hasHeightForWidth()) {
        least.setHeight(
            content_->layout()->minimumHeightForWidth(std::max(least.width(), viewport()->width())));
    }
    content_->resize(viewport()->size().expandedTo(least));
}

void DetailFrame::paintEvent(QPaintEvent* /*event*/) {
    if (content_->isHidden()) {
        QPainter painter(viewport());
        paintEmptyState(painter, rect(), empty_);
    }
}

} // namespace solocron::ui
