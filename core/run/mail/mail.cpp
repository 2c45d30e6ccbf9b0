#include "run/mail/mail.h"

#include "base/error.h"
#include "job/keys/notify_keys.h"

#include <QDateTime>
#include <QRegularExpression>

namespace solocron::run {
namespace {

constexpr qsizetype longestMailLine = 76;

/// As it is if that is safe, and else as the encoded words of RFC 2047.
QByteArray subjectHeader(const QString& subject) {
    static const QRegularExpression safe(R"(\A[ -<>-~]{0,900}\z)");
    if (safe.match(subject).hasMatch()) {
        return "Subject: " + subject.toLatin1();
    }
    // So many characters always fit one line.
    constexpr size_t wordLength = 9;
    const std::u32string characters = subject.simplified().toStdU32String();
    QByteArrayList words;
    for (size_t first = 0; first < characters.size(); first += wordLength) {
        const QString word = QString::fromStdU32String(characters.substr(first, wordLength));
        words += "=?utf-8?B?" + word.toUtf8().toBase64() + "?=";
    }
    return "Subject: " + words.join("\r\n ");
}

/// One line, in quoted-printable.
QByteArray encodedMailLine(const QByteArray& line) {
    QByteArray encoded;
    qsizetype column = 0;
    for (qsizetype index = 0; index < line.size(); ++index) {
        const char byte = line[index];
        const bool isPlain =
            (byte > ' ' && byte <= '~' && byte != '=') || (byte == ' ' && index + 1 < line.size());
        const QByteArray piece = isPlain ? QByteArray(1, byte) : '=' + QByteArray(1, byte).toHex().toUpper();
        if (column + piece.size() >= longestMailLine) {
            encoded += "=\r\n";
            column = 0;
        }
        encoded += piece;
        column += piece.size();
    }
    return encoded;
}

} // namespace

QUrl parseMailUrl(const QString& text) {
    QUrl url(text.trimmed());
    // A query or fragment is most likely the rest of a password with ? or # in it.
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "smtp" && url.scheme() != "smtps") ||
        url.hasQuery() || url.hasFragment() || url.path().contains('@')) {
        throw Error("the URL is not a valid smtp:// or smtps:// URL");
    }
    return url;
}

QByteArray composeMail(const Mail& mail) {
    if (!isMailAddress(mail.from) || !std::ranges::all_of(mail.to, isMailAddress)) {
        throw Error("from or to is not a plain mail address, such as ops@example.com");
    }
    const QDateTime date = QDateTime::fromMSecsSinceEpoch(epochMs(mail.writtenAt)).toUTC();
    QByteArrayList lines{"Date: " + date.toString(Qt::RFC2822Date).toLatin1(),
                         "From: " + mail.from.toLatin1(),
                         "To: " + mail.to.join(",\r\n ").toLatin1(),
                         subjectHeader(mail.subject),
                         "Message-ID: <" + (mail.id + '@' + mail.from.section('@', 1)).toLatin1() + '>',
                         "Auto-Submitted: auto-generated",
                         "MIME-Version: 1.0",
                         "Content-Type: text/plain; charset=utf-8",
                         "Content-Transfer-Encoding: quoted-printable",
                         ""};
    for (const QByteArray& line : mail.text.toUtf8().split('\n')) {
        lines += encodedMailLine(line);
    }
    return lines.join("\r\n") + "\r\n";
}

} // namespace solocron::run
