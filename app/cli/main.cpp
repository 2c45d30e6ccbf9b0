#include "cli/commands.h"
#include "cli/print.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <QCoreApplication>

namespace solocron::cli {
namespace {

enum Status { Done = 0, Failed = 1, BadInput = 2, NoRedis = 3 };

void addCommands(CLI::App& app) {
    addNodeCommand(app);
}

int fail(Status status, const char* message) {
    printNotice(message);
    return status;
}

Status statusOf(client::Failure failure) {
    return failure == client::Failure::Unreachable || failure == client::Failure::Denied ? NoRedis : Failed;
}

int runCommandLine(int argc, char** argv) {
    CLI::App app("Solocron: cron for a cluster. Each firing runs on one node.", "solocron");
    app.set_version_flag("--version", "solocron " SOLOCRON_VERSION);
    app.require_subcommand(1);
    addCommands(app);
    try {
        app.parse(argc, argv);
        return Done;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        return fail(BadInput, error.what());
    } catch (const Exit& exit) {
        return exit.status;
    } catch (const InputError& error) {
        return fail(BadInput, error.what());
    } catch (const client::RedisError& error) {
        return fail(statusOf(error.failure()), error.what());
    } catch (const std::exception& error) {
        return fail(Failed, error.what());
    }
}

} // namespace
} // namespace solocron::cli

int main(int argc, char** argv) {
    // Qt would take options of its own out of the command line.
    int programOnly = 1;
    const QCoreApplication application(programOnly, argv);
    return solocron::cli::runCommandLine(argc, argv);
}
