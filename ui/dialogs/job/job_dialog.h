#pragma once

#include "ui/dialogs/dialog.h"
#include "ui/session/job_folder.h"

class QPlainTextEdit;

namespace solocron::ui {

class JobForm;
class SchedulePreview;
class Session;

/// Makes, changes or copies a job. A new one goes into the target's jobs folder or, with none, to the
/// clipboard. A copy goes into the file of its original, whose [defaults] then apply to both.
class JobDialog : public Dialog {
    Q_OBJECT

public:
    enum class Purpose { New, Edit, Duplicate };

    JobDialog(QWidget* parent, Session& session, Purpose purpose, LocalJob original = {});

Q_SIGNALS:
    void written(const QString& job, const QString& path);
    void copied();

private:
    QString destinationText() const;
    void submit() override;
    void preview();
    QString name() const;
    /// The job's own keys, with what has been changed in the form. Throws InputError.
    QJsonObject edited(const WrittenJob& job) const;
    void checkNameIsFree() const;

    Session& session_;
    Purpose purpose_;
    LocalJob original_;
    QString folder_;
    JobForm* form_;
    SchedulePreview* schedule_;
    QPlainTextEdit* toml_;
};

} // namespace solocron::ui
