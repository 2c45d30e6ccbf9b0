#include "api/service.h"
#include "base/log.h"
#include "base/signal_watcher.h"
#include "cli/shared/commands.h"
#include "run/process/process.h"

#include <QEventLoop>

#include <csignal>

namespace solocron::cli {
namespace {

void serveApi(api::Options options, const QString& logFormat) {
    options.connection = requireConnection(options.connection);
    log::configure({.format = logFormat == "json" ? log::Format::Json : log::Format::Text});
    qInstallMessageHandler(log::qtMessage);
    const log::Background background;
    std::signal(SIGPIPE, SIG_IGN);
    run::allowDescriptors(2048);

    QEventLoop loop;
    std::optional<api::Service> service;
    const SignalWatcher watcher({SIGTERM, SIGINT, SIGHUP},
                                [&](int signal) { signal == SIGHUP ? service->reload() : loop.quit(); });
    service.emplace(options);
    loop.exec();
    blockOn(service->stop());
    log::info("stopped");
}

constexpr const char* serveDetails =
    R"(In the token file, each [tokens.NAME] has sha256, the digest of a long random token in hex; role, which is viewer or operator; and perhaps jobs, a list of names with * and ?. The server does not start without a token. Later, an empty file revokes them all, while a missing or wrong one leaves them in force. To replace a token with no gap, add the new one under another name first.

With --https-cert it speaks only TLS 1.2 and later; --tls-cert is for the link to Redis. It logs each POST and each error, with the token's name and the client's address. On SIGTERM, it gives the requests under way 5 s. With a Redis account that can only view, every POST gets 503.)";

void addServeCommand(CLI::App& app) {
    const auto options = std::make_shared<api::Options>();
    const auto logFormat = std::make_shared<QString>("text");
    CLI::App& command =
        addCommand(app, "serve", "Serve the HTTP API to the holders of tokens",
                   "TOKEN=$(openssl rand -hex 32)\n"
                   "SUM=$(printf %s $TOKEN | sha256sum | cut -c-64)\n"
                   "echo \"tokens.ci = { sha256 = '$SUM', role = 'operator' }\" >> tokens.toml\n"
                   "solocron serve --listen 127.0.0.1:8080 --tokens tokens.toml &\n"
                   "curl -H \"Authorization: Bearer $TOKEN\" http://127.0.0.1:8080/v1/jobs");
    addDetails(command, serveDetails);
    addText(command, "--listen", options->listen, "As 127.0.0.1:8080, or :8080 for every interface")
        ->type_name("[HOST]:PORT")
        ->required();
    addText(command, "--tokens", options->tokenFile, "Each token's sha256, role and jobs; reloaded on change")
        ->type_name("FILE")
        ->required();
    CLI::Option* chain = addText(command, "--https-cert", options->certificateFile,
                                 "Serve TLS with this chain; reloaded on change");
    CLI::Option* key = addText(command, "--https-key", options->keyFile, "The certificate's key");
    chain->type_name("FILE")->needs(key);
    key->type_name("FILE")->needs(chain);
    addChoice(command, "--log-format", *logFormat, {"text", "json"}, "The form of log lines (default: text)");
    addConnectionOptions(command, options->connection);
    command.callback([options, logFormat] { serveApi(*options, *logFormat); });
}

const Registration serveCommand(Topic::Running, addServeCommand);

} // namespace
} // namespace solocron::cli
