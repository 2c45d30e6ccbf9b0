#include "base/errands.h"
#include "base/log.h"
#include "base/text.h"
#include "cli/help/completion.h"
#include "cli/help/help_text.h"
#include "cli/shared/arguments.h"
#include "cli/shared/commands.h"
#include "cli/shared/print.h"

#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <QCoreApplication>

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

QString usageProblem(const CLI::App& app, const CLI::ParseError& error) {
    std::vector<std::string> extras = app.remaining(true);
    extras.erase(std::ranges::find(extras, "--"), extras.end()); // From there on, it is exec's command.
    const QString extra = extras.empty() ? QString() : harmless(extras.front());
    if (app.get_subcommands().empty() && !extra.startsWith('-')) {
        return unknownCommand(app, extra);
    }
    if (app.get_subcommands().empty() && !extras.empty() &&
        optionOfAnyCommand(app, extras.front()) != nullptr) {
        return "no command follows the options; see `solocron --help`";
    }
    const QString name = app.get_subcommands().empty()
                             ? QString()
                             : QString::fromStdString(app.get_subcommands().front()->get_name()) + ' ';
    return QString("%1; see `solocron %2--help`")
        .arg(extras.empty() ? QString(error.what()) : "unexpected " + extra, name);
}

void obey(CLI::App& app, Words words) {
    if (words.size() == 3 && words[0] == completionRequest) {
        printCompletions(app, QString::fromStdString(words[1]), QString::fromStdString(words[2]));
        return;
    }
    words = withCommandFirst(app, words);
    // The parser takes them from the end.
    std::ranges::reverse(words);
    try {
        app.parse(words);
    } catch (const CLI::CallForHelp&) {
        printHelp(app.help());
    } catch (const CLI::Success& request) {
        app.exit(request);
    }
}

int runCommandLine(int argc, char** argv) {
    CLI::App app("Solocron: cron for a cluster. Each firing runs on one node.", "solocron");
    app.set_version_flag("--version", "solocron " SOLOCRON_VERSION);
    app.require_subcommand(1);
    app.footer("`solocron help COMMAND` gives a command's options and examples, and `solocron help times` "
               "the ways to write a time.\n"
               "Exit status: 0 done; 1 refused or failed; 2 bad usage or input; 3 Redis unreachable or "
               "access denied.");
    addCommands(app);
    if (argc == 1) {
        std::fputs(app.help().c_str(), stderr);
        return BadInput;
    }
    try {
        obey(app, Words(argv + 1, argv + argc));
        return Done;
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
