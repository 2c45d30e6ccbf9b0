#pragma once

#include "ui/session/target.h"

namespace solocron::ui {

struct Passwords {
    QString redis;
    QString sentinel;
    QString proxy;

    bool isEmpty() const { return redis.isEmpty() && sentinel.isEmpty() && proxy.isEmpty(); }
    QByteArray toJson() const;
    static Passwords fromJson(const QByteArray& json);
};

/// Removes the password from a URL of any kind, and returns it decoded.
QString takePassword(QString& url);

/// A connection as the settings file holds it: without its passwords.
struct SavedConnection {
    enum class PasswordSource { None, Keychain, Ask };

    /// Also its key in the keychain.
    QString id;
    QString name;
    QString colour;
    client::Connection connection;
    bool readOnly = false;
    PasswordSource passwords = PasswordSource::None;

    Target target(const Passwords& secrets) const;
};

/// Sorted by name.
QList<SavedConnection> savedConnections();
/// In any letter case. Throws InputError unless exactly one has the name.
SavedConnection savedConnectionNamed(const QString& name);
void saveConnection(SavedConnection saved);
void removeConnection(const QString& id);

} // namespace solocron::ui
