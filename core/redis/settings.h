#pragma once

#include <QString>

#include <optional>

namespace solocron::redis {

/// How to reach Redis, as the user gave it. The fields are the command line's options.
struct Settings {
    /// A URL, or "local".
    QString url;
    /// Overrides the URL's password and the password file; for one from a keychain or a prompt.
    QString password;
    QString passwordFile;
    QString sentinelPassword;
    QString sentinelPasswordFile;
    QString tlsCa;
    QString tlsCert;
    QString tlsKey;
    QString tlsServerName;
    QString proxy;
    /// Overrides the database of the URL.
    std::optional<int> otherDatabase;
    /// Whether "local" is started even after `local stop`. Never so once deserialized.
    bool revivesLocal = true;

    /// Throws InputError for a wrong URL, an unreadable file or options that do not go together.
    void validate() const;
    /// The URL without its password, for logs and screens.
    QString displayUrl() const;
    /// The URL's database.
    int database() const;
    /// The same Redis with another database.
    Settings withDatabase(int number) const;
    bool isLocal() const;

    /// With the passwords: only for a pipe to another of our programs.
    QByteArray serialize() const;
    static Settings deserialize(const QByteArray& bytes);
};

} // namespace solocron::redis
