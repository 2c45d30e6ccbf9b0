#include "cli/shared/commands.h"
#include "cli/shared/queued_parts.h"
#include "schedule/wording.h"

#include <QStringDecoder>

namespace solocron::cli {
namespace {

struct TriggerOptions {
    QString job;
    Demand demand;
    std::optional<When> at;
    AfterQueueing then;
};

void readParam(const std::string& typed, TextMap& params) {
    QStringDecoder decoder(QStringDecoder::Utf8, QStringDecoder::Flag::Stateless);
    const QString text = decoder(QByteArrayView(typed.data(), qsizetype(typed.size())));
    const qsizetype sign = text.indexOf('=');
    if (decoder.hasError() || sign < 1) {
        throw InputError("--param: expected NAME=VALUE in UTF-8, not " + inQuotes(text));
    }
    if (params.contains(text.first(sign))) {
        throw InputError("--param: " + inQuotes(text.first(sign)) + " is given twice");
    }
    params.insert(text.first(sign), text.sliced(sign + 1));
}

void triggerJob(Console& console, const TriggerOptions& options) {
    Demand demand = options.demand;
    if (options.at) {
        demand.at = options.at->at(blockOn(console.now()));
    }
    std::vector<Run> parts;
    try {
        parts = blockOn(console.trigger(options.job, demand));
    } catch (const FieldError& error) {
        const QString option = error.field().startsWith("params") ? "param" : error.field();
        throw InputError("--" + option + ": " + error.message());
    }
    followParts(console, parts, options.then);
}

constexpr const char* triggerDetails =
    R"(A plain trigger obeys the job's overlap. It exits with 1 if that skips it, or if the job is unserved, retired, or paused without --force.

A run with --param, --at, --in or --key is never skipped for an overlap or a held lock, and max_late does not apply to it. A time that has passed means now. If the key is in use, this prints the run that has it and exits with 0, whatever parameters and time you gave; to move a run, cancel it first. An unknown, missing or wrong parameter exits with 2. A run that has to wait for a lock gets a new id, and still answers to the first.

With --wait, it follows every part through its retries, and exits with 0 only if each succeeds in the end. If Redis loses its data meanwhile, it exits with 1. With --json as well, it prints each part's last attempt in place of the output.)";

void addTriggerCommand(CLI::App& app) {
    const auto options = std::make_shared<TriggerOptions>();
    CLI::App& command = addCommand(app, "trigger", "Run a job now or later, perhaps with parameters",
                                   "solocron trigger migrate --wait && echo done\n"
                                   "solocron trigger export --param customer=42\n"
                                   "solocron trigger remind --param order=1042 --in 2h --key order-1042");
    addDetails(command, triggerDetails);
    addText(command, "JOB", options->job, "The job's name")->required();
    const auto readParams = [options](const CLI::results_t& values) {
        for (const std::string& value : values) {
            readParam(value, options->demand.params);
        }
        return true;
    };
    command.add_option("--param", readParams, "A value for one of the job's `params`; may be repeated")
        ->type_name("NAME=VALUE")
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
    CLI::Option* atTime = addWhen(command, "--at", options->at, "Not before this time", Looking::Ahead);
    addDuration(command, "--in", options->demand.in, "Not before this long from now")->excludes(atTime);
    const auto readKey = [options](const QString& key) { options->demand.key = key; };
    addParsed(command, "--key", readKey, "Do nothing while a run with this key is queued or running")
        ->type_name("KEY");
    addFlag(command, "--force", options->demand.force, "Even if the job is paused");
    addAfterQueueingOptions(command, options->then);
    runWithConsole(command, [options](Console& console) { triggerJob(console, *options); });
}

const Registration triggerCommand(Topic::Acting, addTriggerCommand);

} // namespace
} // namespace solocron::cli
