#include "ui/dialogs/password_dialog.h"

#include "ui/widgets/basic/parts.h"

namespace solocron::ui {

PasswordDialog::PasswordDialog(QWidget* parent, const QString& problem,
                               std::function<void(const QString&)> proceed)
    : Dialog(parent, "Enter the password", "Connect"), password_(named(new QLineEdit, "password")) {
    password_->setEchoMode(QLineEdit::Password);
    QFormLayout* form = newForm();
    form->addRow("&Password", password_);
    body_->addLayout(form);
    showProblem(problem);
    password_->setFocus();
    connect(this, &QDialog::accepted, parent,
            [this, proceed = std::move(proceed)] { proceed(password_->text()); });
}

} // namespace solocron::ui
