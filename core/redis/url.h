#pragma once

#include <QList>
#include <QString>

#include <optional>

namespace solocron::redis {

/// A host and a port or, with port 0, the path of a Unix socket.
struct Address {
    QString host;
    quint16 port = 0;

    bool isSocket() const { return port == 0; }
    QString text() const;
    bool operator==(const Address&) const = default;
};

struct Credentials {
    QByteArray user;
    std::optional<QByteArray> password;
};

/// A Redis URL, taken apart and decoded.
struct Url {
    QString scheme;
    Credentials credentials;
    /// Several only for Sentinel.
    QList<Address> addresses;
    /// The Sentinel service; empty without Sentinel.
    QByteArray service;
    int database = 0;

    bool usesTls() const { return scheme.startsWith("rediss"); }
    bool usesSentinel() const { return scheme.endsWith("+sentinel"); }
    /// Without the password.
    QString display() const;
};

/// Both throw InputError, which quotes no part of the text: in a wrong URL any part may be a password.
Url parseUrl(const QString& text);
Url parseProxyUrl(const QString& text);

/// The URL of a Unix socket.
QString socketUrl(const QString& path);

} // namespace solocron::redis
