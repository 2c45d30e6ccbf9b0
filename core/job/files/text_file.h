#pragma once

#include "base/error.h"

namespace solocron {

/// "jobs.toml:12: message". Line 0 stands for the whole file.
QString atLine(const QString& fileName, qint64 line, const QString& message);

/// A UTF-8 file's text. Throws InputError if it is unreadable, larger than the limit or not UTF-8.
QString readTextFile(const QString& path, qint64 limitMiB);

/// The same, but bytes that are not UTF-8 become U+FFFD.
QString readMostlyTextFile(const QString& path, qint64 limitMiB);

/// The text without a byte-order mark, and with LF for CRLF or CR.
QString withPlainLineEnds(QString text);

} // namespace solocron
