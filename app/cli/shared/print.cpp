#include "cli/shared/print.h"

#include "base/error.h"
#include "base/text.h"
#include "cli/shared/fitting/table.h"
#include "cli/shared/fitting/terminal.h"

#include <QJsonDocument>

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <cstring>

namespace solocron::cli {
namespace {

/// What standard output last got, such as a run's output, did not end with a newline.
bool isLineOpen = false;

void write(const QByteArray& bytes, bool flush) {
    const auto size = static_cast<size_t>(bytes.size());
    if (std::fwrite(bytes.constData(), 1, size, stdout) != size || (flush && std::fflush(stdout) != 0)) {
        throw Error(QString("cannot write to standard output: %1").arg(std::strerror(errno)));
    }
    isLineOpen = bytes.isEmpty() ? isLineOpen : !bytes.endsWith('\n');
}

void endOpenLine() {
    if (isLineOpen) {
        write("\n", false);
    }
}

/// As on a terminal, or after 2>&1.
bool areStreamsMixed() {
    struct stat out{};
    struct stat error{};
    return fstat(STDOUT_FILENO, &out) == 0 && fstat(STDERR_FILENO, &error) == 0 &&
           out.st_dev == error.st_dev && out.st_ino == error.st_ino;
}

} // namespace

void printLine(const QString& line) {
    endOpenLine();
    write(printable(line).toUtf8() + '\n', true);
}

void printParagraph(const QString& text, const QString& indent) {
    const std::optional<int> width = terminalWidth();
    for (const QString& line :
         width ? wrapped(printable(text), *width - widthOf(indent)) : QStringList{text}) {
        printLine(indent + line);
    }
}

void printNotice(const QString& line) {
    const bool endsOpenLine = isLineOpen && areStreamsMixed();
    isLineOpen = isLineOpen && !endsOpenLine;
    std::fprintf(stderr, "%ssolocron: %s\n", endsOpenLine ? "\n" : "", printable(line).toUtf8().constData());
}

void printBytes(const QByteArray& bytes) {
    write(bytes, true);
}

void printTable(const QStringList& headings, QList<QStringList> rows, const QStringList& minor) {
    for (QStringList& row : rows) {
        std::ranges::transform(row, row.begin(), printable);
    }
    const Table table{headings, std::move(rows), minor};
    const std::optional<int> width = terminalWidth();
    const FittedTable fitted = width ? fittedLines(table, *width) : FittedTable{wholeLines(table)};
    endOpenLine();
    write((fitted.lines.join('\n') + '\n').toUtf8(), true);
    if (!fitted.leftOut.isEmpty()) {
        printNotice("no room for " + fitted.leftOut.join(", ") + "; add | cat to see all");
    }
}

void JsonListing::add(const QJsonValue& item) {
    const QByteArray wrapped = QJsonDocument(QJsonArray{item}).toJson(QJsonDocument::Compact);
    write((started_ ? ",\n" : "[\n") + wrapped.sliced(1, wrapped.size() - 2), false);
    started_ = true;
}

void JsonListing::finish() const {
    write(started_ ? "\n]\n" : "[]\n", true);
}

} // namespace solocron::cli
