#pragma once

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>

#include <functional>

namespace solocron::ui {

class Notice;

/// A heading, a body, a line for problems, and buttons. Show it with open(); it deletes itself.
class Dialog : public QDialog {
    Q_OBJECT

public:
    Dialog(QWidget* parent, const QString& heading, const QString& acceptText);

    /// Calls submit(), and stays open with the message if that throws an Error.
    void accept() override;

protected:
    virtual void submit() {}
    void showProblem(const QString& problem);

    QVBoxLayout* body_;
    Notice* notice_;
    QDialogButtonBox* buttons_;
    QPushButton* acceptButton_;
};

QFormLayout* newForm(QWidget* parent = nullptr);

struct Question {
    QString heading;
    QString consequence;
    QString acceptText;
};

/// Calls `proceed` if the user agrees. Enter alone does not agree.
void confirm(QWidget* parent, const Question& question, std::function<void()> proceed);

} // namespace solocron::ui
