#pragma once

#include "ui/dialogs/dialog.h"
#include "ui/session/keychain.h"
#include "ui/session/saved_connection.h"

class QListWidget;

namespace solocron::ui {

class ConnectionForm;

/// Edits, tests and opens saved connections.
class ConnectionsDialog : public Dialog {
    Q_OBJECT

public:
    ConnectionsDialog(QWidget* parent, Keychain& keychain);

    /// Shows this connection, ready for its password.
    void askForPassword(const QString& id, const QString& why);
    void accept() override;

Q_SIGNALS:
    void chosen(const solocron::ui::SavedConnection& saved, const solocron::ui::Passwords& passwords);

private:
    QLayout* createList();
    void fillList(const QString& currentId);
    void editCurrent();
    void test();
    void save(const std::function<void(const SavedConnection&)>& then);
    void remove();

    Keychain& keychain_;
    QList<SavedConnection> saved_;
    QListWidget* list_;
    QPushButton* remove_;
    ConnectionForm* form_;
    /// Receives the answers that concern the connection on show, and goes when another is shown.
    std::unique_ptr<QObject> answers_;
};

} // namespace solocron::ui
