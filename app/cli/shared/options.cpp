#include "cli/shared/options.h"

#include "schedule/duration.h"

namespace solocron::cli {

CLI::Option* addParsed(CLI::App& command, const char* name, std::function<void(const QString&)> read,
                       const char* help) {
    const auto readFirst = [name, read = std::move(read)](const CLI::results_t& values) {
        try {
            read(QString::fromStdString(values.front()));
        } catch (const InputError& error) {
            // With its own value missing, an option takes the next word, which may hold a password.
            const bool isUrl = values.front().find("://") != std::string::npos;
            throw InputError(
                QString("%1: %2").arg(name, isUrl ? "a URL is no value for it" : error.message()));
        }
        return true;
    };
    return command.add_option(name, readFirst, help);
}

CLI::App& addCommand(CLI::App& app, const char* name, const char* summary, const char* examples) {
    const QString footer = QString("Examples:\n%1").arg(examples).replace("\n", "\n  ");
    return *app.add_subcommand(name, summary)->footer(footer.toStdString());
}

void addDetails(CLI::App& command, const char* details) {
    command.footer(std::string("Details:\n") + details + "\n\n" + command.get_footer());
}

CLI::Option* addText(CLI::App& command, const char* name, QString& target, const char* help) {
    const auto read = [&target](const QString& text) {
        if (text.isEmpty()) {
            throw InputError("the value is empty");
        }
        target = text;
    };
    return addParsed(command, name, read, help);
}

CLI::Option* addTexts(CLI::App& command, const char* name, QStringList& target, const char* help) {
    const auto read = [&target](const CLI::results_t& values) {
        for (const std::string& value : values) {
            target += QString::fromStdString(value);
        }
        return true;
    };
    return command.add_option(name, read, help)->expected(1, -1)->allow_extra_args();
}

CLI::Option* addNumber(CLI::App& command, const char* name, std::optional<int>& target, int least, int most,
                       const char* help) {
    const auto read = [&target, least, most](const QString& text) {
        bool valid = false;
        target = text.toInt(&valid);
        if (!valid || *target < least || *target > most) {
            throw InputError(
                QString("expected a whole number from %1 to %2, not \"%3\"").arg(least).arg(most).arg(text));
        }
    };
    return addParsed(command, name, read, help)->type_name("N");
}

CLI::Option* addDuration(CLI::App& command, const char* name, std::optional<Duration>& target,
                         const char* help) {
    const auto read = [&target](const QString& text) { target = parseDuration(text); };
    return addParsed(command, name, read, help)->type_name("DURATION");
}

CLI::Option* addFlag(CLI::App& command, const char* name, bool& target, const char* help) {
    return command.add_flag_callback(name, [&target] { target = true; }, help);
}

CLI::Option* addBytes(CLI::App& command, const char* name, QByteArray& target, const char* help) {
    const auto read = [&target](const CLI::results_t& values) {
        target = QByteArray::fromStdString(values.front());
        return true;
    };
    return command.add_option(name, read, help);
}

CLI::Option* addChoice(CLI::App& command, const char* name, QString& target, const QStringList& choices,
                       const char* help) {
    const auto read = [&target, choices](const QString& text) {
        target = text.toLower();
        if (!choices.contains(target)) {
            throw InputError(QString("expected one of %1, not \"%2\"").arg(choices.join(", "), text));
        }
    };
    return addParsed(command, name, read, help)->type_name(choices.join('|').toStdString());
}

CLI::Option* addJsonFlag(CLI::App& command, bool& target) {
    return addFlag(command, "--json", target, "Print a JSON array");
}

void addConnectionOptions(CLI::App& command, client::Connection& given) {
    const auto add = [&](const char* name, const char* type, QString& target, const char* help) {
        addText(command, name, target, help)->type_name(type)->group("Connection");
    };
    client::Settings& redis = given.redis;
    add("--redis", "URL", redis.url, "A Redis URL, or local; else SOLOCRON_REDIS_URL or config.toml");
    add("--namespace", "NAME", given.space, "Else SOLOCRON_NAMESPACE, config.toml or \"default\"");
    add("--password-file", "FILE", redis.passwordFile, "Holds Redis's password");
    add("--sentinel-password-file", "FILE", redis.sentinelPasswordFile, "Holds the Sentinels' password");
    add("--tls-ca", "FILE", redis.tlsCa, "Certificates to trust");
    add("--tls-cert", "FILE", redis.tlsCert, "A client certificate");
    add("--tls-key", "FILE", redis.tlsKey, "The client certificate's key");
    add("--tls-server-name", "NAME", redis.tlsServerName, "The name that Redis's certificate must have");
    add("--proxy", "URL", redis.proxy, "socks5://host:port");
}

client::Connection requireConnection(const client::Connection& given, const QString& howToGiveUrl) {
    client::Connection connection = client::resolveConnection(given);
    if (connection.redis.url.isEmpty()) {
        throw InputError("no Redis is given: " + howToGiveUrl +
                         ", set SOLOCRON_REDIS_URL, or put redis = \"URL\" in solocron/config.toml; the URL "
                         "\"local\" starts a private one on this computer");
    }
    return connection;
}

} // namespace solocron::cli
