#include "job/files/text_file.h"

#include "base/text.h"

#include <QFile>
#include <QStringDecoder>

namespace solocron {
namespace {

/// Reads in steps, since a pipe has no size to check beforehand.
QByteArray readUpTo(const QString& path, qint64 limitMiB) {
    QFile file(path);
    const bool opened = file.open(QFile::ReadOnly);
    const qint64 limit = limitMiB << 20;
    QByteArray bytes;
    for (qsizetype before = -1; opened && before < bytes.size();) {
        if (std::max<qint64>(file.size(), bytes.size()) > limit) {
            throw InputError(
                atLine(path, 0, QString("the file is larger than the limit of %1MiB").arg(limitMiB)));
        }
        before = bytes.size();
        bytes += file.read(1 << 16);
    }
    if (!opened || file.error() != QFile::NoError) {
        throw InputError(atLine(path, 0, "cannot read the file: " + file.errorString()));
    }
    if (bytes.contains('\0')) {
        throw InputError(atLine(path, 0, "the file is UTF-16, or not text at all; save it as UTF-8"));
    }
    return bytes;
}

} // namespace

QString atLine(const QString& fileName, qint64 line, const QString& message) {
    return printable(fileName + (line > 0 ? ':' + QString::number(line) : QString()) + ": " + message);
}

QString readTextFile(const QString& path, qint64 limitMiB) {
    const QByteArray bytes = readUpTo(path, limitMiB);
    QStringDecoder decode(QStringDecoder::Utf8, QStringDecoder::Flag::Stateless);
    QString text = decode(bytes);
    if (decode.hasError()) {
        const qint64 line = text.left(text.indexOf(QChar::ReplacementCharacter)).count('\n') + 1;
        throw InputError(atLine(path, line, "the text is not UTF-8; save the file as UTF-8"));
    }
    return text;
}

QString readMostlyTextFile(const QString& path, qint64 limitMiB) {
    return QString::fromUtf8(readUpTo(path, limitMiB));
}

QString withPlainLineEnds(QString text) {
    return text.remove(0, text.startsWith(QChar::ByteOrderMark) ? 1 : 0)
        .replace("\r\n", "\n")
        .replace('\r', '\n');
}

} // namespace solocron
