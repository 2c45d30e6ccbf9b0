#include "job/files/env_file.h"

#include "job/files/text_file.h"

#include <QFileInfo>
#include <QRegularExpression>

namespace solocron {
namespace {

/// Within double quotes, a backslash keeps its meaning unless one of " \ $ ` or n follows.
QString unescapedEnvValue(const QString& text) {
    QString value;
    for (qsizetype at = 0; at < text.size(); ++at) {
        const bool isEscape = text[at] == '\\' && QStringView(u"\"\\$`n").contains(text[at + 1]);
        at += isEscape ? 1 : 0;
        value += isEscape && text[at] == 'n' ? '\n' : text[at];
    }
    return value;
}

QString envValueOf(const QRegularExpressionMatch& entry) {
    static const QRegularExpression comment(R"(\h#.*)");
    if (entry.hasCaptured("single")) {
        return entry.captured("single");
    }
    return entry.hasCaptured("double") ? unescapedEnvValue(entry.captured("double"))
                                       : entry.captured("bare").remove(comment).trimmed();
}

} // namespace

TextMap readEnvFile(const QString& path) {
    static const QRegularExpression entryShape(
        R"re(\h*+(?:(?:export\h+)?(?<name>[A-Za-z_][\w.-]*+)\h*+=)re"
        R"re((?:\h*+'(?<single>[^']*+)'|\h*+"(?<double>(?:[^"\\]++|\\[\s\S])*+)"|(?!\h*+["'])(?<bare>.*+)))?)re"
        R"re(\h*+(?:#.*+)?(?:\n|\z))re");
    // Opening a pipe would stall the node.
    if (const QFileInfo file(path); file.exists() && !file.isFile()) {
        throw InputError(atLine(path, 0, "an env_file must be a regular file"));
    }
    const QString text = withPlainLineEnds(readTextFile(path, 1));
    TextMap variables;
    for (qsizetype at = 0; at < text.size();) {
        const auto entry = entryShape.match(text, at, QRegularExpression::NormalMatch,
                                            QRegularExpression::AnchorAtOffsetMatchOption |
                                                QRegularExpression::DontCheckSubjectStringMatchOption);
        if (!entry.hasMatch()) {
            throw InputError(atLine(path, text.left(at).count('\n') + 1,
                                    "expected NAME=value, with any quotes around the whole value"));
        }
        if (entry.hasCaptured("name")) {
            variables.insert(entry.captured("name"), envValueOf(entry));
        }
        at = entry.capturedEnd();
    }
    return variables;
}

} // namespace solocron
