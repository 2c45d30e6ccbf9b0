#pragma once

#include "client/job_status.h"
#include "job/demand.h"
#include "ui/dialogs/dialog.h"
#include "ui/models/text/clock.h"

class QCheckBox;
class QComboBox;
class QDateTimeEdit;
class QLineEdit;

namespace solocron::ui {

/// A field for each of a job's parameters, and when the run may start.
class TriggerDialog : public Dialog {
public:
    using Proceed = std::function<void(const Demand&)>;

    TriggerDialog(QWidget* parent, const client::JobStatus& job, const Clock& clock, bool isForLater,
                  Proceed proceed);

private:
    enum When { Now, In, At };

    void addParameter(QFormLayout& form, const Parameter& parameter);
    void addTiming(QFormLayout& form);
    void submit() override;
    Demand demand() const;

    JobPtr job_;
    const Clock& clock_;
    QMap<QString, QWidget*> fields_;
    QComboBox* when_;
    QLineEdit* delay_;
    QDateTimeEdit* time_;
    QLineEdit* key_;
    QCheckBox* force_;
    bool isPaused_;
    Proceed proceed_;
};

} // namespace solocron::ui
