#pragma once

#include "ui/dialogs/dialog.h"
#include "ui/session/commands.h"

class QCheckBox;
class QComboBox;
class QLineEdit;

namespace solocron::ui {

class PauseDialog : public Dialog {
public:
    /// Jobs may be {client::everyJob}.
    PauseDialog(QWidget* parent, const QStringList& jobs, std::function<void(const PauseRequest&)> proceed);

private:
    void submit() override;

    QLineEdit* reason_;
    QComboBox* length_;
    QCheckBox* cancel_;
    std::function<void(const PauseRequest&)> proceed_;
};

} // namespace solocron::ui
