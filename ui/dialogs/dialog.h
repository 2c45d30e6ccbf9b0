#pragma once

#include <QDialog>
#include <QDialogButtonBox>
#include <QFormLayout>

#include <functional>

namespace solocron::ui {

class ConnectionBadge;
class Notice;
struct Target;

/// A heading, a body, a line for problems, and buttons beside the name of its window's cluster. Show it with
/// open(); it deletes itself.
class Dialog : public QDialog {
    Q_OBJECT

public:
    Dialog(QWidget* parent, const QString& heading, const QString& acceptText);

    /// Calls submit(), and stays open with the message if that throws an Error.
    void accept() override;

protected:
    void showEvent(QShowEvent* event) override;
    virtual void submit() {}
    void showProblem(const QString& problem);

    QVBoxLayout* body_;
    Notice* notice_;
    QDialogButtonBox* buttons_;
    QPushButton* acceptButton_;
    /// A dialog that is not about the cluster hides it.
    ConnectionBadge* cluster_;
};

/// Every Dialog that opens over the window from now on names this target. One with no name stands for none.
void nameClusterInDialogs(QWidget& window, const Target& target);

QFormLayout* newForm(QWidget* parent = nullptr);

struct Question {
    QString heading;
    QString consequence;
    QString acceptText;
};

/// Calls `proceed` if the user agrees. Enter alone does not agree.
void confirm(QWidget* parent, const Question& question, std::function<void()> proceed);

} // namespace solocron::ui
