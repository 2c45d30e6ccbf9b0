#include "cli/shared/output_printer.h"

#include "base/text.h"
#include "cli/shared/console_command.h"
#include "cli/shared/print.h"

#include <unistd.h>

namespace solocron::cli {
namespace {

QString forTerminal(QString text) {
    QString safe;
    for (const QChar character : std::as_const(text.replace("\r\n", "\n"))) {
        const bool harmless =
            character == '\n' || character == '\t' || character.category() != QChar::Other_Control;
        safe += harmless ? QString(character) : character == '\r' ? "\n" : printable(character);
    }
    return safe;
}

} // namespace

void OutputPrinter::print(const client::Output& output) {
    printFrom(output.head, 0);
    const qint64 tailStart = output.head.size() + output.dropped;
    if (printed_ < tailStart) {
        printBytes(client::Output::gapNote(tailStart - printed_).toUtf8());
        printed_ = tailStart;
        decoder_.resetState();
    }
    printFrom(output.tail, tailStart);
}

void OutputPrinter::printToEnd(client::Console& console, const Run& run) {
    pollUntil(100ms, [&] {
        const client::Output output = blockOn(console.output(run));
        print(output);
        if (output.missing > 0 && !output.isArriving) {
            printBytes(client::Output::gapNote(output.missing).toUtf8());
        }
        return !output.isArriving;
    });
}

void OutputPrinter::printFrom(const QByteArray& bytes, qint64 start) {
    const QByteArray fresh = bytes.mid(printed_ - start);
    printed_ += fresh.size();
    printBytes(isatty(STDOUT_FILENO) == 1 ? forTerminal(decoder_(fresh)).toUtf8() : fresh);
}

} // namespace solocron::cli
