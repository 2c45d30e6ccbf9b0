#include "ui/widgets/table/pointer_hold.h"

#include <QCoreApplication>
#include <QMouseEvent>

namespace solocron::ui {

PointerHold::PointerHold(QWidget* viewport, TableModel& model)
    : QObject(viewport), viewport_(viewport), model_(model) {
    rest_.setInterval(1min);
    connect(&rest_, &QTimer::timeout, this, &PointerHold::release);
    connect(&model, &QObject::destroyed, &rest_, &QTimer::stop);
    viewport->installEventFilter(this);
}

/// Keys go to whichever widget has the focus, so the whole application is watched meanwhile.
void PointerHold::hold() {
    if (!rest_.isActive()) {
        QCoreApplication::instance()->installEventFilter(this);
        model_.setHeld(true);
    }
    rest_.start();
}

void PointerHold::release() {
    if (rest_.isActive()) {
        rest_.stop();
        restingAt_ = QCursor::pos();
        QCoreApplication::instance()->removeEventFilter(this);
        model_.setHeld(false);
    }
}

bool PointerHold::eventFilter(QObject* watched, QEvent* event) {
    const QEvent::Type type = event->type();
    if (type == QEvent::KeyPress || type == QEvent::ShortcutOverride) {
        // Ctrl and Shift are pressed on the way to a click.
        const int key = static_cast<QKeyEvent*>(event)->key();
        if (key != Qt::Key_Control && key != Qt::Key_Shift) {
            release();
        }
    } else if (watched != viewport_) {
        return false;
    } else if (type == QEvent::Leave || type == QEvent::Hide) {
        release();
    } else if (type == QEvent::Show) {
        restingAt_ = QCursor::pos();
    } else if (type == QEvent::Wheel ||
               (type == QEvent::MouseMove &&
                static_cast<QMouseEvent*>(event)->globalPosition().toPoint() != restingAt_)) {
        hold();
    }
    return false;
}

} // namespace solocron::ui
