#include "client/connection.h"

#include <QDir>
#include <QFileInfo>
#include <QStandardPaths>

#include <toml++/toml.h>

namespace solocron::client {
namespace {

struct ConfigKey {
    const char* name;
    QString Settings::* field;
    bool isPath;
};

constexpr std::array<ConfigKey, 8> configKeys{{
    {"redis", &Settings::url, false},
    {"password_file", &Settings::passwordFile, true},
    {"sentinel_password_file", &Settings::sentinelPasswordFile, true},
    {"tls_ca", &Settings::tlsCa, true},
    {"tls_cert", &Settings::tlsCert, true},
    {"tls_key", &Settings::tlsKey, true},
    {"tls_server_name", &Settings::tlsServerName, false},
    {"proxy", &Settings::proxy, false},
}};

QString findConfigFile() {
    for (const QString& folder :
         {QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation), QString("/etc")}) {
        const QString path = folder + "/solocron/config.toml";
        if (QFileInfo::exists(path)) {
            return path;
        }
    }
    return {};
}

InputError configError(const QString& path, const toml::source_region& where, const QString& problem) {
    return InputError(QString("%1:%2: %3").arg(path, QString::number(where.begin.line), problem));
}

toml::table parseConfig(const QString& path) {
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly)) {
        throw InputError(QString("%1: %2").arg(path, file.errorString()));
    }
    constexpr qint64 limit = 1 << 20;
    const QByteArray bytes = file.read(limit + 1);
    if (bytes.size() > limit || bytes.contains('\0')) {
        throw InputError(path + ": expected up to 1 MiB of UTF-8 text; is it saved as UTF-16?");
    }
    try {
        return toml::parse(bytes.toStdString());
    } catch (const toml::parse_error& error) {
        // The parser's own message quotes the text, which may be a password.
        throw configError(path, error.source(), "this is not valid TOML; a line reads like redis = \"URL\"");
    }
}

void readConfigKey(const QString& path, const toml::key& key, const toml::node& node, Connection& config) {
    const QString name = QString::fromUtf8(key.str());
    const auto* known =
        std::ranges::find(configKeys, name, [](const ConfigKey& each) { return QString(each.name); });
    if (known == configKeys.end() && name != "namespace") {
        QStringList names{"namespace"};
        std::ranges::transform(configKeys, std::back_inserter(names), &ConfigKey::name);
        throw configError(path, key.source(),
                          QString("unknown key \"%1\"; the keys are %2").arg(name, names.join(", ")));
    }
    const QString value = QString::fromStdString(node.value_or(std::string()));
    if (value.isEmpty()) {
        throw configError(path, key.source(), name + " must be a string that is not empty");
    }
    if (known == configKeys.end()) {
        config.space = value;
    } else {
        config.redis.*known->field = known->isPath ? QFileInfo(path).dir().filePath(value) : value;
    }
}

Connection readConfig() {
    Connection config;
    if (const QString path = findConfigFile(); !path.isEmpty()) {
        for (const auto& [key, node] : parseConfig(path)) {
            readConfigKey(path, key, node, config);
        }
    }
    return config;
}

void fillIn(QString& value, const QString& fallback) {
    if (value.isEmpty()) {
        value = fallback;
    }
}

} // namespace

Connection resolveConnection(Connection given) {
    fillIn(given.redis.url, qEnvironmentVariable("SOLOCRON_REDIS_URL"));
    fillIn(given.space, qEnvironmentVariable("SOLOCRON_NAMESPACE"));
    const Connection config = readConfig();
    const bool sameRedis = given.redis.url.isEmpty() || given.redis.url == config.redis.url ||
                           (config.redis.url.isEmpty() && given.redis.url != "local");
    if (sameRedis) {
        for (const ConfigKey& key : configKeys) {
            fillIn(given.redis.*key.field, config.redis.*key.field);
        }
    }
    fillIn(given.space, config.space);
    fillIn(given.space, "default");
    return given;
}

} // namespace solocron::client
