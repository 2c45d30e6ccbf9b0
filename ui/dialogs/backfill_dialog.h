#pragma once

#include "schedule/schedule.h"
#include "ui/dialogs/dialog.h"

class QDateTimeEdit;

namespace solocron::ui {

/// Chooses a stretch of past firings to run.
class BackfillDialog : public Dialog {
public:
    using Proceed = std::function<void(Instant from, Instant to)>;

    BackfillDialog(QWidget* parent, const QString& job, Schedule schedule, Instant from, Instant now,
                   Proceed proceed);

private:
    void submit() override;
    void preview();

    Schedule schedule_;
    QDateTimeEdit* from_;
    QDateTimeEdit* to_;
    Proceed proceed_;
};

} // namespace solocron::ui
