#include "job/placeholders.h"

#include "base/error.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>
#include <QRegularExpression>

namespace solocron {
namespace {

const QRegularExpression& placeholderShape() {
    static const QRegularExpression shape(R"(\$(\$?)\{([A-Za-z_][A-Za-z0-9_]*)\})");
    return shape;
}

QString percentEncoded(const QString& fact, QStringView /*before*/) {
    return QString::fromLatin1(fact.toUtf8().toPercentEncoding());
}

/// No encoding keeps a server from reading . or .. in a path as a step to another folder.
QString quotedForUrl(const QString& fact, QStringView before) {
    if ((fact == "." || fact == "..") && !before.contains('?')) {
        throw Error("a value in the URL's path cannot be . or ..");
    }
    return percentEncoded(fact, before);
}

bool endsInJsonString(QStringView json) {
    bool isInside = false;
    for (qsizetype index = 0; index < json.size(); ++index) {
        if (json[index] == '\\') {
            ++index;
        } else if (json[index] == '"') {
            isInside = !isInside;
        }
    }
    return isInside;
}

/// Outside a string, a fact becomes one value: itself if it is a number or a boolean, and else a string.
QString quotedForJson(const QString& fact, QStringView before) {
    static const QRegularExpression literal(R"(\A(true|false|-?(0|[1-9][0-9]*)(\.[0-9]+)?)\z)");
    const QString list = QString::fromUtf8(QJsonDocument(QJsonArray{fact}).toJson(QJsonDocument::Compact));
    if (endsInJsonString(before)) {
        return list.sliced(2, list.size() - 4);
    }
    return literal.match(fact).hasMatch() ? fact : list.sliced(1, list.size() - 2);
}

/// Whether it would be JSON with a number for each placeholder.
bool isJsonTemplate(QString body) {
    return !QJsonDocument::fromJson(body.replace(placeholderShape(), "1").toUtf8()).isNull();
}

} // namespace

Placeholders::Placeholders(TextMap facts, const QProcessEnvironment& environment)
    : facts_(std::move(facts)), environment_(environment) {}

QString Placeholders::fill(const QString& text, const Quote& quote) const {
    QString filled;
    qsizetype copied = 0;
    for (const QRegularExpressionMatch& match : placeholderShape().globalMatch(text)) {
        const QString name = match.captured(2);
        filled += text.mid(copied, match.capturedStart() - copied);
        copied = match.capturedEnd();
        if (match.capturedLength(1) > 0) {
            filled += match.captured().mid(1);
        } else if (facts_.contains(name)) {
            filled += quote(facts_.value(name), filled);
        } else if (environment_.contains(name)) {
            filled += environment_.value(name);
        } else {
            throw Error("the variable " + name + " is not set in the node's environment");
        }
    }
    return filled + text.mid(copied);
}

QString Placeholders::inText(const QString& text) const {
    return fill(text, [](const QString& fact, QStringView) { return fact; });
}

QString Placeholders::inUrl(const QString& url) const {
    return fill(url, quotedForUrl);
}

QString Placeholders::inHeader(const QString& value) const {
    static const QRegularExpression controls(R"(\p{Cc}+)");
    return fill(value, [](QString fact, QStringView) { return QString(fact.replace(controls, " ")); });
}

QString Placeholders::inBody(const QString& body, const QString& contentType) const {
    if (contentType.contains("x-www-form-urlencoded", Qt::CaseInsensitive)) {
        return fill(body, percentEncoded);
    }
    const bool isJson = contentType.contains("json", Qt::CaseInsensitive) ||
                        (body.contains("${SOLOCRON_") && isJsonTemplate(body));
    return isJson ? fill(body, quotedForJson) : inText(body);
}

QJsonValue Placeholders::inJson(const QJsonValue& value) const {
    if (value.isArray()) {
        QJsonArray items;
        for (const QJsonValueConstRef item : value.toArray()) {
            items.append(inJson(item));
        }
        return items;
    }
    if (value.isObject()) {
        QJsonObject members = value.toObject();
        for (const QString& name : members.keys()) {
            members.insert(name, inJson(members.value(name)));
        }
        return members;
    }
    return value.isString() ? inText(value.toString()) : value;
}

QStringList placeholderNames(const QString& text) {
    QStringList names;
    for (const QRegularExpressionMatch& match : placeholderShape().globalMatch(text)) {
        if (match.capturedLength(1) == 0) {
            names += match.captured(2);
        }
    }
    return names;
}

QString fillPlaceholders(const QString& text, const QProcessEnvironment& environment) {
    return Placeholders({}, environment).inText(text);
}

std::optional<QString> fillPlaceholdersIfAny(const std::optional<QString>& text) {
    return text ? std::optional(fillPlaceholders(*text)) : std::nullopt;
}

} // namespace solocron
