#pragma once

#include "base/time.h"

#include <QStringList>
#include <QUrl>

#include <optional>

namespace solocron::run {

/// A plain-text mail, with its placeholders filled in.
struct Mail {
    /// A user and password in it are the login.
    QString url;
    std::optional<QString> proxy;
    QString from;
    QStringList to;
    /// Letters, digits and dots, for the Message-ID.
    QString id;
    Instant writtenAt;
    QString subject;
    QString text;
};

/// Throws Error, quoting nothing, unless it is an smtp or smtps URL.
QUrl parseMailUrl(const QString& text);

/// The message as it is sent, in ASCII. No subject or text can add a header or end the message.
/// Throws Error for an address that is none.
QByteArray composeMail(const Mail& mail);

} // namespace solocron::run
