#include "job/keys/setting.h"

#include "job/keys/nearest_key.h"
#include "schedule/duration.h"
#include "schedule/wording.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QUrl>

namespace solocron {
namespace {

/// Of a URL with placeholders, only the start can be judged.
bool mayBeUrl(const QString& url, const QStringList& schemes) {
    const bool hasScheme = std::ranges::any_of(
        schemes, [&](const QString& scheme) { return url.startsWith(scheme + "://", Qt::CaseInsensitive); });
    return url.contains("${") ? hasScheme || url.startsWith("${") : hasScheme && !QUrl(url).host().isEmpty();
}

} // namespace

const QStringList& proxySchemes() {
    static const QStringList schemes{"http", "https", "socks5", "socks5h"};
    return schemes;
}

QString Setting::content() const {
    if (!value_.isString()) {
        refuse("must be text in quotes");
    }
    return value_.toString();
}

QString Setting::text() const {
    QString text = value_.isString() ? scalar() : content();
    if (QStringView(text).trimmed().isEmpty()) {
        refuse("must not be empty");
    }
    return text;
}

QString Setting::scalar() const {
    const bool isWhole = value_.isDouble() && value_.toInteger(0) == value_.toInteger(1);
    QString text = isWhole           ? QString::number(value_.toInteger())
                   : value_.isBool() ? QString(value_.toBool() ? "true" : "false")
                                     : content();
    if (text.contains(QChar::Null)) {
        refuse("must not hold a null character");
    }
    return text;
}

bool Setting::flag() const {
    if (!value_.isBool()) {
        refuseAsNotLiteral("must be true or false, without quotes");
    }
    return value_.toBool();
}

int Setting::number(int lowest, int highest) const {
    const qint64 number = value_.toInteger(qint64(lowest) - 1);
    if (number < lowest || number > highest) {
        refuseAsNotLiteral(QString("must be a whole number from %1 to %2").arg(lowest).arg(highest) +
                           (value_.isString() ? ", without quotes" : ""));
    }
    return int(number);
}

Duration Setting::duration(Duration shortest) const {
    const QString written = value_.isDouble() ? QString::number(value_.toDouble(), 'f', 3) : content();
    const Duration duration = blaming([&] { return parseDuration(written); });
    if (duration < shortest) {
        refuse(shortest == 1ms ? "must be more than 0" : "must be at least " + formatDuration(shortest));
    }
    return duration;
}

std::optional<Duration> Setting::optionalDuration() const {
    return value_.toString().toLower() == "none" ? std::nullopt : std::optional(duration(1ms));
}

qsizetype Setting::choice(const QStringList& choices) const {
    const qsizetype index = choices.indexOf(value_.toString().trimmed().toLower());
    if (index < 0) {
        refuse("must be " + listed(choices, "or") +
               (value_.isString() ? ", not " + inQuotes(content()) : ""));
    }
    return index;
}

QString Setting::url() const {
    QString url = text().trimmed();
    if (!mayBeUrl(url, {"http", "https"})) {
        refuse("must be a valid URL that starts with http:// or https://");
    }
    return url;
}

QString Setting::targetUrl() const {
    QString url = text().trimmed();
    if (!mayBeUrl(url, {"http", "https", "smtp", "smtps"})) {
        refuse("must be a valid URL that starts with http://, https://, smtp:// or smtps://");
    }
    return url;
}

std::optional<QString> Setting::proxyUrl() const {
    if (value_ == false) {
        return std::nullopt;
    }
    QString url = text().trimmed();
    if (!mayBeUrl(url, proxySchemes())) {
        refuseAsNotLiteral("must be a valid URL that starts with http://, https:// or socks5://");
    }
    return url;
}

QList<Setting> Setting::items() const {
    if (!value_.isArray()) {
        return {*this};
    }
    QList<Setting> items;
    for (const QJsonValueConstRef item : value_.toArray()) {
        items.emplaceBack(path_, item);
    }
    return items;
}

QStringList Setting::texts() const {
    QStringList texts;
    for (const Setting& item : items()) {
        texts += item.text();
    }
    return texts;
}

QList<Setting> Setting::members() const {
    if (!value_.isObject()) {
        refuse("must be a table, written { key = value }");
    }
    const QJsonObject table = value_.toObject();
    QList<Setting> members;
    for (auto member = table.begin(); member != table.end(); ++member) {
        members.emplaceBack(path_ + QStringList{member.key()}, member.value());
    }
    return members;
}

TextMap Setting::textMap() const {
    TextMap map;
    for (const Setting& member : members()) {
        if (member.key().isEmpty() || member.key().contains('=') || member.key().contains(QChar::Null)) {
            refuse("has a name that is empty or holds =");
        }
        map.insert(member.key(), member.scalar());
    }
    return map;
}

void Setting::refuse(const QString& complaint) const {
    throw KeyError(path_, path_.join('.').left(200) + ' ' + complaint);
}

void Setting::refuseAsNotLiteral(const QString& complaint) const {
    throw NotLiteral(path_, path_.join('.').left(200) + ' ' + complaint);
}

void Setting::refuseAsUnknown(const QStringList& known) const {
    const QString nearest = nearestKey(known, key());
    throw UnknownKey(path_,
                     "unknown key " + inQuotes(path_.join('.')) +
                         (nearest.isEmpty() ? QString() : "; the nearest known key is " + inQuotes(nearest)));
}

} // namespace solocron
