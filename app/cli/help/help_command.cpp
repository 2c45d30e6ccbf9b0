#include "cli/help/help_text.h"
#include "cli/shared/arguments.h"
#include "cli/shared/commands.h"

namespace solocron::cli {
namespace {

constexpr const char* helpOnTimes = R"(A TIME is any of these:
  2027-01-15                  The start of that day
  "2027-01-15 09:00"          Seconds may follow
  2027-01-15T09:00:00Z        RFC 3339, with Z or an offset such as +01:00
  yesterday, today, tomorrow  The start of that day; or with a time, as "tomorrow 09:00"
  09:00                       The last such time or, for an option that looks ahead, the next
  2h, 1h30m, 7d               So long ago or, for an option that looks ahead, so long from now
  "2h ago", "in 2h", now      The same for every option

A date means the start of that day, also for --until and --to. A time that the clocks repeat is the earlier one, and one that they skip is refused.

A time with no offset is in the zone of --tz, else of SOLOCRON_TZ, else of this computer. Times are shown in that zone too, except that a pipe or a file gets UTC unless you name a zone. The time fields of --json are always in UTC.)";

void showHelp(const CLI::App& app, const QStringList& words) {
    if (words == QStringList{"times"}) {
        printHelp(helpOnTimes);
        return;
    }
    const CLI::App* command = &app;
    std::string before;
    for (const QString& word : words) {
        const CLI::App* inner = commandNamed(*command, word.toStdString());
        if (inner == nullptr) {
            throw InputError(unknownCommand(*command, harmless(word.toStdString())));
        }
        before += (before.empty() ? "" : " ") + std::exchange(command, inner)->get_name();
    }
    // App::help() would describe the command that was given, which is `help`.
    printHelp(command->get_formatter()->make_help(
        command, (before.empty() ? "" : before + ' ') + command->get_name(), CLI::AppFormatMode::Normal));
}

void addHelpCommand(CLI::App& app) {
    const auto words = std::make_shared<QStringList>();
    CLI::App& command = addCommand(app, "help", "Show a command's options, or the ways to write a time",
                                   "solocron help runs\nsolocron help times");
    addTexts(command, "TOPIC", *words, "A command, or times");
    command.callback([&app, words] { showHelp(app, *words); });
}

const Registration helpCommand(Topic::Help, addHelpCommand);

} // namespace
} // namespace solocron::cli
