#pragma once

#include <QJsonArray>
#include <QStringList>

namespace solocron::cli {

/// One line of its own on standard output. Control characters in it become escapes.
void printLine(const QString& line);
/// Sentences, which wrap between words on a terminal. Each line starts with `indent`.
void printParagraph(const QString& text, const QString& indent = {});
/// One line on standard error, after "solocron: ".
void printNotice(const QString& line);
/// Standard output, byte for byte.
void printBytes(const QByteArray& bytes);

/// Aligned columns. An empty cell shows as "-". On a terminal the table is fitted to its width, where the
/// `minor` columns may be left out; put the name first, and the sentences last.
void printTable(const QStringList& headings, QList<QStringList> rows, const QStringList& minor = {});

/// Prints a JSON array, an item a line, without holding it all.
class JsonListing {
public:
    void add(const QJsonValue& item);
    void finish() const;

private:
    bool started_ = false;
};

} // namespace solocron::cli
