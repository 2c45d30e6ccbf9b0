#pragma once

#include "ui/dialogs/dialog.h"

class QLineEdit;

namespace solocron::ui {

/// Asks for the password of a connection that is not saved.
class PasswordDialog : public Dialog {
public:
    PasswordDialog(QWidget* parent, const QString& problem, std::function<void(const QString&)> proceed);

private:
    QLineEdit* password_;
};

} // namespace solocron::ui
