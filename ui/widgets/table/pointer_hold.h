#pragma once

#include "ui/models/tables/table_model.h"

#include <QTimer>
#include <QWidget>

namespace solocron::ui {

/// Holds a model's rows still while someone points at its view, so that a click hits the row that was
/// aimed at. Pointing ends when the pointer leaves, a key is pressed, or the pointer rests for a minute.
class PointerHold : public QObject {
public:
    /// The viewport owns it, and must track the mouse.
    PointerHold(QWidget* viewport, TableModel& model);

    /// Lets the rows move, until the pointer does.
    void release();

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void hold();

    QWidget* viewport_;
    TableModel& model_;
    /// Runs for as long as the rows are held.
    QTimer rest_;
    /// Qt also reports a move when a view appears under a pointer that is at rest.
    QPoint restingAt_;
};

} // namespace solocron::ui
