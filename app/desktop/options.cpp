#include "app/desktop/options.h"

#include "client/console.h"
#include "job/files/job_file.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

namespace solocron::desktop {
namespace {

struct TextOption {
    const char* name;
    const char* type;
    QString* value;
    const char* help;
};

void addConnectionOptions(CLI::App& app, client::Connection& given, CLI::Option* demo, CLI::Option* saved) {
    client::Settings& redis = given.redis;
    const TextOption options[] = {
        {"--redis", "URL", &redis.url, "A Redis URL, or local; else SOLOCRON_REDIS_URL or config.toml"},
        {"--namespace", "NAME", &given.space, "Else SOLOCRON_NAMESPACE, config.toml or \"default\""},
        {"--password-file", "FILE", &redis.passwordFile, "Holds Redis's password"},
        {"--sentinel-password-file", "FILE", &redis.sentinelPasswordFile, "Holds the Sentinels' password"},
        {"--tls-ca", "FILE", &redis.tlsCa, "Certificates to trust"},
        {"--tls-cert", "FILE", &redis.tlsCert, "A client certificate"},
        {"--tls-key", "FILE", &redis.tlsKey, "The client certificate's key"},
        {"--tls-server-name", "NAME", &redis.tlsServerName, "The name that Redis's certificate must have"},
        {"--proxy", "URL", &redis.proxy, "socks5://host:port"}};
    for (const TextOption& option : options) {
        const auto read = [option](const std::string& text) {
            if (text.empty()) {
                throw InputError(QString("%1: the value is empty").arg(option.name));
            }
            *option.value = QString::fromStdString(text);
        };
        app.add_option_function<std::string>(option.name, read, option.help)
            ->type_name(option.type)
            ->group("Connection")
            ->excludes(demo, saved);
    }
}

} // namespace

std::optional<Options> parseOptions(int argc, char** argv) {
    Options options;
    std::vector<std::string> jobs;
    std::vector<std::string> names;
    CLI::App app("Solocron's dashboard: see and steer a cluster's jobs, nodes and locks.",
                 "solocron-desktop");
    app.set_version_flag("--version", "solocron-desktop " SOLOCRON_VERSION);
    CLI::Option* demo = app.add_flag(
        "--demo", options.demo,
        "Start a throwaway Redis and four nodes with sample jobs; with no display, print their runs");
    app.add_flag("--read-only", options.readOnly, "Disable every action that changes something");
    app.add_option("--jobs", jobs, "Also run the jobs of these files or folders while the window is open")
        ->type_name("PATH")
        ->excludes(demo);
    CLI::Option* saved =
        app.add_option("--connection", names, "Open saved connections, each in its own window")
            ->type_name("NAME")
            ->excludes(demo);
    addConnectionOptions(app, options.connection, demo, saved);
    try {
        app.parse(argc, argv);
    } catch (const CLI::Success& request) {
        app.exit(request);
        return {};
    } catch (const CLI::ParseError& error) {
        throw InputError(error.what());
    }
    if (names.size() > 1 && !jobs.empty()) {
        throw InputError("--jobs runs on one cluster; give --connection one name");
    }
    std::ranges::transform(names, std::back_inserter(options.savedNames), QString::fromStdString);
    std::ranges::transform(jobs, std::back_inserter(options.jobPaths), QString::fromStdString);
    return options;
}

Options completed(Options options) {
    if (options.demo) {
        return options;
    }
    options.savedNames.removeDuplicates();
    std::ranges::transform(options.savedNames, std::back_inserter(options.saved), ui::savedConnectionNamed);
    if (options.saved.isEmpty()) {
        options.connection = client::resolveConnection(options.connection);
    }
    if (!options.connection.redis.url.isEmpty()) {
        const client::Console validated(options.connection);
    }
    if (!options.jobPaths.isEmpty()) {
        loadJobs(options.jobPaths);
    }
    return options;
}

} // namespace solocron::desktop
