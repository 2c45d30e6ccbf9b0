#include "job/files/env_file.h"

#include "job/files/text_file.h"
#include "schedule/wording.h"

#include <QFileInfo>
#include <QRegularExpression>
#include <QSet>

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

QStringList doubtsAboutValues(const TextMap& variables) {
    QStringList doubts;
    const QStringList names = variables.keys();
    for (const auto& [name, value] : variables.asKeyValueRange()) {
        if (const QString doubt = doubtAboutValue(name, value, names); !doubt.isEmpty()) {
            doubts += doubt + "; write the value out in full, or set it in the command";
        }
    }
    return doubts;
}

QStringList doubtsAboutEnvFile(const QString& path) {
    try {
        return doubtsAboutValues(readEnvFile(path));
    } catch (const InputError& error) {
        // The file may exist only on the nodes.
        return QFileInfo(path).isReadable() ? QStringList{error.message()} : QStringList();
    }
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

QString doubtAboutValue(const QString& name, const QString& value, const QStringList& others) {
    static const QRegularExpression reference(R"(\$\{?([A-Za-z_]\w*)|(?:\A|:)(~)/|(\$\()[a-z]+[ )])");
    static const QStringList usual{"PATH", "HOME", "USER", "LOGNAME", "PWD", "HOSTNAME", "SHELL", "LANG"};
    for (const QRegularExpressionMatch& match : reference.globalMatch(value)) {
        const QString named = match.captured(1);
        if (named.isEmpty() || named == name || usual.contains(named) || others.contains(named)) {
            const QString text = named.isEmpty() ? match.captured(2) + match.captured(3) : '$' + named;
            return inQuotes(name) + " has " + inQuotes(text) + ", which stays as it is and is not expanded";
        }
    }
    return {};
}

QStringList warningsAboutVariables(const std::vector<JobPtr>& jobs) {
    QStringList warnings;
    QSet<QString> seen;
    const auto isNew = [&seen](const QString& text) {
        return !seen.contains(text) && seen.insert(text) != seen.end();
    };
    for (const JobPtr& job : jobs) {
        if (!job->command) {
            continue;
        }
        const QString subject = "job " + inQuotes(job->name) + ": ";
        for (const QString& doubt : doubtsAboutValues(job->command->env)) {
            warnings += isNew(doubt) ? QStringList{subject + "in env, " + doubt} : QStringList();
        }
        if (const QString& path = job->command->envFile; !path.isEmpty() && isNew(path)) {
            for (const QString& doubt : doubtsAboutEnvFile(path)) {
                warnings +=
                    subject + "in the env_file " + inQuotes(QFileInfo(path).fileName()) + ", " + doubt;
            }
        }
    }
    return warnings;
}

} // namespace solocron
