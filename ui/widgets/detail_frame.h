#pragma once

#include "ui/widgets/painting.h"

#include <QWidget>

namespace solocron::ui {

/// The frame of a detail pane. It holds the pane's content, and says what to do while there is none.
class DetailFrame : public QWidget {
public:
    DetailFrame(QWidget* content, EmptyState empty);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QWidget* content_;
    EmptyState empty_;
};

} // namespace solocron::ui
