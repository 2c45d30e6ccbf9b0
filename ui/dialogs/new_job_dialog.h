#pragma once

#include "ui/dialogs/dialog.h"

#include <QJsonObject>

class QComboBox;
class QLabel;
class QLineEdit;
class QPlainTextEdit;

namespace solocron::ui {

class Session;

/// Makes a job's TOML. It goes into the target's jobs folder or, with none, to the clipboard.
class NewJobDialog : public Dialog {
    Q_OBJECT

public:
    NewJobDialog(QWidget* parent, Session& session);

Q_SIGNALS:
    void written(const QString& job, const QString& path);
    void copied();

private:
    QFormLayout* createForm();
    QLayout* createPreview();
    void submit() override;
    void preview();
    void previewSchedule();
    QJsonObject keys() const;
    /// Throws Error unless the TOML is a whole and valid new job.
    void validate() const;

    Session& session_;
    QString folder_;
    QLineEdit* name_;
    QLineEdit* command_;
    QLineEdit* schedule_;
    QComboBox* zone_;
    QComboBox* overlap_;
    QComboBox* runOn_;
    QLineEdit* timeout_;
    QLineEdit* retries_;
    QLineEdit* description_;
    QLabel* words_;
    QLabel* firings_;
    QPlainTextEdit* toml_;
};

} // namespace solocron::ui
