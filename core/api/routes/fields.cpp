#include "api/routes/fields.h"

#include "client/diagnosis/wording.h"
#include "schedule/duration.h"

#include <QJsonDocument>

namespace solocron::api {
namespace {

QJsonObject objectIn(const QByteArray& body) {
    if (body.trimmed().isEmpty()) {
        return {};
    }
    QJsonParseError error;
    const QJsonDocument document = QJsonDocument::fromJson(body, &error);
    if (error.error != QJsonParseError::NoError) {
        Fields::refuse(
            "body",
            QString("must be a JSON object: %1 at byte %2").arg(error.errorString()).arg(error.offset), 400);
    }
    if (!document.isObject()) {
        Fields::refuse("body", "must be a JSON object, not an array", 400);
    }
    return document.object();
}

QJsonObject queryIn(const Request& request) {
    QJsonObject values;
    for (const auto& [name, value] : request.query) {
        if (values.contains(name)) {
            Fields::refuse(name, "is given twice; put commas between several values", 400);
        }
        values.insert(name, value);
    }
    return values;
}

QString textIn(const QString& name, const QJsonValue& value) {
    if (!value.isString()) {
        Fields::refuse(name, "must be a string", 400);
    }
    return value.toString();
}

template <typename Value>
std::optional<Value> parsed(const QString& name, const std::optional<QString>& text,
                            Value (*parse)(const QString&)) {
    try {
        return text ? std::optional(parse(*text)) : std::nullopt;
    } catch (const InputError& error) {
        throw Rejection(422, name + ": " + error.message(), name);
    }
}

} // namespace

Fields::Fields(const Request& request, const QStringList& known) {
    const bool isPost = request.method == "POST";
    if (isPost && !request.query.isEmpty()) {
        refuse(request.query.first().first, "is in the URL, and a POST takes its fields in a JSON body", 400);
    }
    values_ = isPost ? objectIn(request.body) : queryIn(request);
    for (const QString& name : values_.keys()) {
        if (!known.contains(name)) {
            const QString taken = known.isEmpty() ? "none" : client::listed(known, 10);
            refuse(name, "is not a field of this request, which takes " + taken, 400);
        }
    }
}

void Fields::refuse(const QString& name, const QString& complaint, int status) {
    const QString shown = name.isEmpty() ? "\"\"" : name.left(200);
    throw Rejection(status, shown + ' ' + complaint, shown);
}

std::optional<QString> Fields::text(const QString& name) const {
    if (!values_.contains(name)) {
        return {};
    }
    QString text = textIn(name, values_[name]);
    if (text.isEmpty()) {
        refuse(name, "is empty");
    }
    return text;
}

QStringList Fields::texts(const QString& name) const {
    const std::optional<QString> list = text(name);
    return list ? list->split(',') : QStringList();
}

std::optional<qint64> Fields::number(const QString& name, qint64 least, qint64 most) const {
    const std::optional<QString> digits = text(name);
    if (!digits) {
        return {};
    }
    bool isNumber = false;
    const qint64 number = digits->toLongLong(&isNumber);
    if (!isNumber || number < least || number > most) {
        refuse(name, QString("must be a whole number from %1 to %2").arg(least).arg(most));
    }
    return number;
}

bool Fields::flag(const QString& name) const {
    if (values_.contains(name) && !values_[name].isBool()) {
        refuse(name, "must be true or false", 400);
    }
    return values_[name].toBool();
}

QMap<QString, QString> Fields::textMap(const QString& name) const {
    if (values_.contains(name) && !values_[name].isObject()) {
        refuse(name, R"(must be an object, as {"name": "value"})", 400);
    }
    const QJsonObject object = values_[name].toObject();
    QMap<QString, QString> map;
    for (auto member = object.begin(); member != object.end(); ++member) {
        map.insert(member.key(), textIn(name + '.' + member.key(), member.value()));
    }
    return map;
}

std::optional<Instant> Fields::instant(const QString& name) const {
    return parsed(name, text(name), parseInstant);
}

std::optional<Duration> Fields::duration(const QString& name) const {
    return parsed(name, text(name), parseDuration);
}

} // namespace solocron::api
