#pragma once

#include "ui/widgets/basic/painting.h"

#include <QScrollArea>

namespace solocron::ui {

/// The frame of a detail pane. It holds the pane's content, and says what to do while there is none.
/// Content that cannot shrink to fit is scrolled, so that no pane makes the window outgrow the screen.
class DetailFrame : public QScrollArea {
public:
    DetailFrame(QWidget* content, EmptyState empty);

protected:
    bool viewportEvent(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    void fitContent();

    QWidget* content_;
    EmptyState empty_;
};

} // namespace solocron::ui
