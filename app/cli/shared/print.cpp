#include "cli/shared/print.h"

#include "base/error.h"
#include "base/text.h"

#include <QJsonDocument>

#include <cstdio>
#include <cstring>
#include <cwchar>

namespace solocron::cli {
namespace {

/// One very long cell should not push every other row off the screen.
constexpr int widestColumn = 48;

void write(const QByteArray& bytes, bool flush) {
    const auto size = static_cast<size_t>(bytes.size());
    if (std::fwrite(bytes.constData(), 1, size, stdout) != size || (flush && std::fflush(stdout) != 0)) {
        throw Error(QString("cannot write to standard output: %1").arg(std::strerror(errno)));
    }
}

/// In terminal cells, where a Chinese character takes two.
int widthOf(const QString& text) {
    const std::wstring wide = text.toStdWString();
    const int width = wcswidth(wide.c_str(), wide.size());
    return width < 0 ? static_cast<int>(wide.size()) : width;
}

QString aligned(const QStringList& row, const QList<int>& widths) {
    QString line;
    for (qsizetype column = 0; column + 1 < row.size(); ++column) {
        line += row[column] + QString(std::max(widths[column] - widthOf(row[column]), 0) + 2, ' ');
    }
    return line + row.last();
}

} // namespace

void printLine(const QString& line) {
    write(printable(line).toUtf8() + '\n', true);
}

void printNotice(const QString& line) {
    std::fprintf(stderr, "solocron: %s\n", printable(line).toUtf8().constData());
}

void printBytes(const QByteArray& bytes) {
    write(bytes, true);
}

void printTable(const QStringList& headings, QList<QStringList> rows) {
    rows.prepend(headings);
    QList<int> widths(headings.size());
    for (QStringList& row : rows) {
        for (qsizetype column = 0; column < row.size(); ++column) {
            row[column] = row[column].isEmpty() ? "-" : printable(row[column]);
            widths[column] = std::max(widths[column], std::min(widthOf(row[column]), widestColumn));
        }
    }
    for (const QStringList& row : rows) {
        write(aligned(row, widths).toUtf8() + '\n', &row == &rows.last());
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
