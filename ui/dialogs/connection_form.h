#pragma once

#include "ui/session/saved_connection.h"

#include <QWidget>

class QCheckBox;
class QComboBox;
class QFormLayout;
class QLineEdit;
class QTabWidget;

namespace solocron::ui {

/// A dot of a connection's colour.
QIcon swatch(const QString& colour);

/// The fields of one connection. A password that is typed into a URL moves to its own field.
class ConnectionForm : public QWidget {
    Q_OBJECT

public:
    ConnectionForm();

    void edit(const SavedConnection& saved);
    void setPasswords(const Passwords& passwords);
    void focusPassword();
    void askForPasswordsEachTime();

    /// Throws InputError for wrong settings.
    SavedConnection connection();
    Passwords passwords() const;

private:
    QWidget* createServerTab();
    QWidget* createTlsTab();
    QWidget* createSentinelTab();
    QWidget* createProxyTab();
    QLineEdit* addFileField(QFormLayout& form, const QString& label, const char* name);
    void movePasswordsOutOfUrls();

    SavedConnection saved_;
    QTabWidget* tabs_;
    QLineEdit* name_;
    QComboBox* colour_;
    QLineEdit* url_;
    QLineEdit* space_;
    QLineEdit* password_;
    QCheckBox* keychain_;
    QCheckBox* readOnly_;
    QLineEdit* tlsCa_;
    QLineEdit* tlsCert_;
    QLineEdit* tlsKey_;
    QLineEdit* tlsServerName_;
    QLineEdit* sentinelPassword_;
    QLineEdit* proxy_;
    QLineEdit* proxyPassword_;
};

} // namespace solocron::ui
