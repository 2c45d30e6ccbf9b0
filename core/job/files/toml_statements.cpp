#include "job/files/toml_statements.h"

#include "job/files/toml_reader.h"

#include <QJsonObject>

namespace solocron {
namespace {

/// A dotted key as its parts. The parser undoes any quotes.
QStringList keyParts(const QString& written) {
    QStringList parts;
    if (!written.contains('"') && !written.contains('\'')) {
        return QString(written).remove(' ').remove('\t').split('.');
    }
    for (QJsonValue value = tomlToJson(parseToml(written + " = 0", {})); value.isObject();) {
        parts.append(value.toObject().keys().first());
        value = value.toObject().value(parts.last());
    }
    return parts;
}

class StatementScanner {
public:
    explicit StatementScanner(const QString& text) : text_(text) {}

    std::vector<TomlStatement> scan() {
        std::vector<TomlStatement> statements;
        while (at_ < text_.size()) {
            TomlStatement statement{.start = at_};
            skipBlanks();
            const bool isEmpty = isAtLineEnd();
            if (!isEmpty) {
                here() == '[' ? readHeader(statement) : readKeyAndValue(statement);
            }
            skipBlanks();
            statement.lastComment = takeComment();
            statement.end = at_ = std::min(text_.size(), at_ + (text_.mid(at_, 2) == "\r\n" ? 2 : 1));
            if (!isEmpty) {
                statements.push_back(statement);
            }
        }
        return statements;
    }

private:
    QChar here() const { return at_ < text_.size() ? text_[at_] : '\n'; }
    bool isAtLineBreak() const { return here() == '\n' || here() == '\r'; }
    bool isAtLineEnd() const { return here() == '#' || isAtLineBreak(); }

    void skipBlanks() {
        while (here() == ' ' || here() == '\t') {
            ++at_;
        }
    }

    QString takeComment() {
        const qsizetype start = at_;
        while (!isAtLineBreak()) {
            ++at_;
        }
        return text_.mid(start, at_ - start);
    }

    /// Passes one character, or one whole string.
    void step() {
        const QChar quote = here();
        if (quote != '"' && quote != '\'') {
            ++at_;
            return;
        }
        const QString end(text_.mid(at_, 3) == QString(3, quote) ? 3 : 1, quote);
        for (at_ += end.size(); at_ < text_.size() && !QStringView(text_).mid(at_).startsWith(end); ++at_) {
            at_ += here() == '\\' && quote == '"' ? 1 : 0;
        }
        // A string of several lines may end in quotes of its own.
        for (at_ += end.size(); end.size() > 1 && here() == quote;) {
            ++at_;
        }
    }

    QStringList takeKey(QChar end) {
        const qsizetype start = at_;
        while (at_ < text_.size() && here() != end) {
            step();
        }
        return keyParts(text_.mid(start, at_ - start));
    }

    void readHeader(TomlStatement& statement) {
        const int brackets = text_.mid(at_, 2) == "[[" ? 2 : 1;
        at_ += brackets;
        statement.isHeader = true;
        statement.path = table_ = takeKey(']');
        statement.headerDepth = table_.size();
        at_ += brackets;
    }

    void readKeyAndValue(TomlStatement& statement) {
        statement.path = table_ + takeKey('=');
        statement.headerDepth = table_.size();
        ++at_;
        skipBlanks();
        statement.valueStart = at_;
        for (int depth = 0; at_ < text_.size() && (depth > 0 || !isAtLineEnd());) {
            const QChar character = here();
            if (character == '#') {
                statement.innerComments.append(takeComment());
                continue;
            }
            depth += int(character == '[' || character == '{') - int(character == ']' || character == '}');
            step();
            statement.valueEnd = character.isSpace() ? statement.valueEnd : at_;
        }
    }

    const QString& text_;
    qsizetype at_ = 0;
    QStringList table_;
};

} // namespace

std::vector<TomlStatement> tomlStatements(const QString& text) {
    return StatementScanner(text).scan();
}

} // namespace solocron
