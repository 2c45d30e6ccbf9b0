#include "ui/session/saved_connection.h"

#include <QJsonDocument>
#include <QJsonObject>
#include <QSettings>
#include <QUrl>

namespace solocron::ui {
namespace {

const QStringList passwordSourceNames{"none", "keychain", "ask"};

/// Every text that is saved. No password is among them.
std::vector<std::pair<const char*, QString*>> savedTexts(SavedConnection& saved) {
    client::Settings& redis = saved.connection.redis;
    return {{"name", &saved.name},    {"colour", &saved.colour},    {"namespace", &saved.connection.space},
            {"url", &redis.url},      {"proxy", &redis.proxy},      {"tls_server_name", &redis.tlsServerName},
            {"tls_ca", &redis.tlsCa}, {"tls_cert", &redis.tlsCert}, {"tls_key", &redis.tlsKey}};
}

SavedConnection readConnection(const QString& id) {
    QSettings settings;
    settings.beginGroup("connections/" + id);
    SavedConnection saved{.id = id, .readOnly = settings.value("read_only").toBool()};
    for (const auto& [key, text] : savedTexts(saved)) {
        *text = settings.value(key).toString();
    }
    const qsizetype source = passwordSourceNames.indexOf(settings.value("passwords").toString());
    saved.passwords = SavedConnection::PasswordSource(std::max<qsizetype>(0, source));
    return saved;
}

} // namespace

QByteArray Passwords::toJson() const {
    return QJsonDocument(QJsonObject{{"redis", redis}, {"sentinel", sentinel}, {"proxy", proxy}}).toJson();
}

Passwords Passwords::fromJson(const QByteArray& json) {
    const QJsonDocument all = QJsonDocument::fromJson(json);
    return {all["redis"].toString(), all["sentinel"].toString(), all["proxy"].toString()};
}

QString takePassword(QString& url) {
    const qsizetype start = url.contains("://") ? url.indexOf("://") + 3 : 0;
    const qsizetype colon = url.indexOf(':', start);
    const qsizetype at = url.lastIndexOf('@');
    if (colon < 0 || at < colon || url[start] == '/') {
        return {};
    }
    const QString password = url.mid(colon + 1, at - colon - 1);
    url.remove(colon, at - colon + (colon == start ? 1 : 0));
    return QUrl::fromPercentEncoding(password.toUtf8());
}

Target SavedConnection::target(const Passwords& secrets) const {
    Target result{.id = id, .name = name, .colour = colour, .connection = connection, .readOnly = readOnly};
    client::Settings& redis = result.connection.redis;
    redis.password = secrets.redis;
    redis.sentinelPassword = secrets.sentinel;
    if (!secrets.proxy.isEmpty() && !redis.proxy.isEmpty()) {
        QUrl proxy(redis.proxy);
        proxy.setPassword(secrets.proxy);
        redis.proxy = proxy.toString(QUrl::FullyEncoded);
    }
    return result;
}

QList<SavedConnection> savedConnections() {
    QSettings settings;
    settings.beginGroup("connections");
    QList<SavedConnection> all;
    for (const QString& id : settings.childGroups()) {
        all.append(readConnection(id));
    }
    std::ranges::sort(all, {}, [](const SavedConnection& saved) { return saved.name.toCaseFolded(); });
    return all;
}

SavedConnection savedConnectionNamed(const QString& name) {
    QList<SavedConnection> found;
    QStringList names;
    for (const SavedConnection& saved : savedConnections()) {
        names.append(saved.name);
        if (saved.name.compare(name, Qt::CaseInsensitive) == 0) {
            found.append(saved);
        }
    }
    if (names.contains(name)) {
        found.removeIf([&name](const SavedConnection& saved) { return saved.name != name; });
    }
    if (found.size() > 1) {
        throw InputError("several saved connections are named \"" + name +
                         "\"; rename one under File, Connections");
    }
    if (found.isEmpty()) {
        throw InputError(
            "no saved connection is named \"" + name + "\"; " +
            (names.isEmpty() ? "save one under File, Connections" : "the names are " + names.join(", ")));
    }
    return found.first();
}

void saveConnection(SavedConnection saved) {
    takePassword(saved.connection.redis.url);
    takePassword(saved.connection.redis.proxy);
    QSettings settings;
    settings.beginGroup("connections/" + saved.id);
    for (const auto& [key, text] : savedTexts(saved)) {
        settings.setValue(key, *text);
    }
    settings.setValue("read_only", saved.readOnly);
    settings.setValue("passwords", passwordSourceNames[int(saved.passwords)]);
}

void removeConnection(const QString& id) {
    QSettings().remove("connections/" + id);
}

} // namespace solocron::ui
