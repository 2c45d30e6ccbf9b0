#include "ui/widgets/detail_frame.h"

#include "ui/widgets/parts.h"

namespace solocron::ui {

DetailFrame::DetailFrame(QWidget* content, EmptyState empty) : content_(content), empty_(std::move(empty)) {
    tightColumn(this)->addWidget(content);
    content->hide();
    setMinimumWidth(320);
}

void DetailFrame::paintEvent(QPaintEvent* /*event*/) {
    if (content_->isHidden()) {
        QPainter painter(this);
        paintEmptyState(painter, rect(), empty_);
    }
}

} // namespace solocron::ui
