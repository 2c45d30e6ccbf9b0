#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/print.h"

namespace solocron::cli {
namespace {

struct WhyOptions {
    QString job;
    std::optional<When> at;
};

void sayWhy(Console& console, const WhyOptions& options) {
    std::optional<Instant> at;
    if (options.at) {
        at = options.at->at(blockOn(console.now()));
    }
    printParagraph(blockOn(console.why(options.job, at)));
}

void addWhyCommand(CLI::App& app) {
    const auto options = std::make_shared<WhyOptions>();
    CLI::App& command =
        addCommand(app, "why", "Say what became of a job's last firing, and what holds it back",
                   "solocron why nightly-report\nsolocron why nightly-report --at 2027-01-15T03:00:00+01:00");
    addText(command, "JOB", options->job, "The job's name")->required();
    addWhen(command, "--at", options->at, "The last firing up to then, as 03:00, 2027-01-15 or 8h");
    runWithConsole(command, [options](Console& console) { sayWhy(console, *options); });
}

const Registration whyCommand(Topic::Looking, addWhyCommand);

} // namespace
} // namespace solocron::cli
