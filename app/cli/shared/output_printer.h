#pragma once

#include "client/console.h"

#include <QStringDecoder>

namespace solocron::cli {

/// Prints a run's output as it grows. A file or a pipe gets the bytes as they are; a terminal gets text,
/// in which control characters other than line ends and tabs show as escapes.
class OutputPrinter {
public:
    /// Prints what has not been printed yet.
    void print(const client::Output& output);
    /// For a run that has ended: also waits for output that its node is still sending.
    void printToEnd(client::Console& console, const Run& run);
    bool hasPrinted() const { return printed_ > 0; }

private:
    void printFrom(const QByteArray& bytes, qint64 start);

    qint64 printed_ = 0;
    QStringDecoder decoder_{QStringDecoder::Utf8};
};

} // namespace solocron::cli
