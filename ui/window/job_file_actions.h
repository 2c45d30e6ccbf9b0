#pragma once

#include "ui/dialogs/job/job_dialog.h"
#include "ui/session/session.h"

namespace solocron::ui {

/// Carries out the actions that change this computer's job files. Its node sees the changes by itself.
class JobFileActions : public QObject {
    Q_OBJECT

public:
    JobFileActions(QWidget* window, Session& session);

    void create();
    void edit(const QString& job);
    void duplicate(const QString& job);
    void remove(const QString& job);
    void openInEditor(const QString& job);

Q_SIGNALS:
    void reported(solocron::ui::Tone tone, const QString& text);
    void written(const QString& job);

private:
    void showDialog(JobDialog::Purpose purpose, const LocalJob& original);
    /// Reports it if the job is in no file here, or `work` throws an Error.
    void withFileOf(const QString& job, const std::function<void(const LocalJob&)>& work);

    QWidget* window_;
    Session& session_;
};

} // namespace solocron::ui
