#include "base/errands.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/shared/commands.h"
#include "cli/shared/print.h"
#include "client/diagnosis/wording.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <QCoreApplication>
#include <QRegularExpression>

#include <cstdio>
#include <cstdlib>

namespace solocron::cli {
namespace {

enum Status { Done = 0, Failed = 1, BadInput = 2, NoRedis = 3 };

int fail(const CLI::App& app, Status status, const QString& message) {
    if (app.got_subcommand("node")) {
        // A node must exit even if nobody reads its standard error.
        const log::Background background;
        log::verbatim("solocron: " + printable(message));
    } else {
        printNotice(message);
    }
    return status;
}

Status statusOf(client::Failure failure) {
    return failure == client::Failure::Unreachable || failure == client::Failure::Denied ? NoRedis : Failed;
}

/// What was typed in the wrong place may be a password, so a URL's user part and an option's value stay out.
QString harmless(const std::string& word) {
    static const QRegularExpression userPart("://.*@");
    return QString::fromStdString(word).replace(userPart, "://***@").section('=', 0, 0);
}

QString usageProblem(const CLI::App& app, const CLI::ParseError& error) {
    std::vector<std::string> extras = app.remaining(true);
    extras.erase(std::ranges::find(extras, "--"), extras.end()); // From there on, it is exec's command.
    const QString extra = extras.empty() ? QString() : harmless(extras.front());
    if (app.get_subcommands().empty() && !extra.startsWith('-')) {
        QStringList known;
        for (const CLI::App* command : app.get_subcommands({})) {
            known += QString::fromStdString(command->get_name());
        }
        const QString nearest = client::nearestName(extra, known);
        return QString("there is no command \"%1\"; %2")
            .arg(extra, nearest.isEmpty() ? "see `solocron --help`" : "did you mean \"" + nearest + "\"?");
    }
    if (!app.remaining().empty()) {
        return QString("unexpected %1; the command comes first, then its options: see `solocron --help`")
            .arg(extra);
    }
    const QString name = app.get_subcommands().empty()
                             ? QString()
                             : QString::fromStdString(app.get_subcommands().front()->get_name()) + ' ';
    return QString("%1; see `solocron %2--help`")
        .arg(extras.empty() ? QString(error.what()) : "unexpected " + extra, name);
}

int runCommandLine(int argc, char** argv) {
    CLI::App app("Solocron: cron for a cluster. Each firing runs on one node.", "solocron");
    app.set_version_flag("--version", "solocron " SOLOCRON_VERSION);
    app.require_subcommand(1);
    app.footer("`solocron COMMAND --help` gives a command's options and examples.\n"
               "Exit status: 0 done; 1 refused or failed; 2 bad usage or input; 3 Redis unreachable or "
               "access denied.");
    addCommands(app);
    if (argc == 1) {
        std::fputs(app.help().c_str(), stderr);
        return BadInput;
    }
    try {
        useDefaultZone();
        app.parse(argc, argv);
        return Done;
    } catch (const CLI::Success& request) {
        return app.exit(request);
    } catch (const CLI::ParseError& error) {
        return fail(app, BadInput, usageProblem(app, error));
    } catch (const Exit& exit) {
        return exit.status;
    } catch (const InputError& error) {
        return fail(app, BadInput, error.what());
    } catch (const client::RedisError& error) {
        return fail(app, statusOf(error.failure()), error.what());
    } catch (const std::exception& error) {
        return fail(app, Failed, error.what());
    }
}

} // namespace
} // namespace solocron::cli

int main(int argc, char** argv) {
    // Qt would take options of its own out of the command line.
    int programOnly = 1;
    const QCoreApplication application(programOnly, argv);
    const int status = solocron::cli::runCommandLine(argc, argv);
    if (solocron::Errands::anyLeftBehind()) {
        std::fflush(stdout);
        std::_Exit(status);
    }
    return status;
}
