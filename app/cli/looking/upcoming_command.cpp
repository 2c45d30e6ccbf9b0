#include "cli/looking/job_filter_options.h"
#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"
#include "client/diagnosis/wording.h"
#include "client/lookup/upcoming.h"

namespace solocron::cli {
namespace {

struct UpcomingOptions {
    JobFilterOptions jobs;
    std::optional<When> until;
    std::optional<int> limit;
    bool json = false;
};

QStringList upcomingRow(const client::Upcoming& item, Instant now) {
    QStringList notes;
    if (item.run) {
        notes += item.run->shard ? QString("shard %1").arg(*item.run->shard) : QString();
        notes += item.run->attempt > 1 ? QString("attempt %1").arg(item.run->attempt) : QString();
        notes += item.run->key.isEmpty() ? QString() : "key " + item.run->key;
    }
    notes += item.note;
    notes.removeAll(QString());
    return {timeCell(item.at),
            client::relative(item.at, now),
            item.job,
            nameOf(item.run ? item.run->cause : Cause::Schedule),
            item.run ? item.run->id : QString(),
            notes.join(", ")};
}

void listUpcoming(Console& console, const UpcomingOptions& options) {
    const Instant now = blockOn(console.now());
    const Instant until = options.until ? options.until->at(now) : now + 24h;
    if (until < now) {
        throw InputError(
            QString("--until: %1 has passed; `solocron runs` lists the past").arg(timeCell(until)));
    }
    const auto listing =
        blockOn(console.upcoming(options.jobs.filter(), until, options.limit.value_or(1000)));
    if (options.json) {
        printJson(listing.items, client::upcomingToJson);
    } else {
        const auto toRow = [now](const client::Upcoming& item) { return upcomingRow(item, now); };
        printRows(listing.items, {"TIME", "WHEN", "JOB", "CAUSE", "RUN", "NOTE"}, toRow,
                  "nothing is to start by then", {"WHEN", "CAUSE"});
    }
    if (listing.hasMore) {
        printCutNotice("first", std::ssize(listing.items), "a GLOB or --tag");
    }
}

constexpr const char* upcomingDetails =
    R"(It includes retries, and leaves out the firings that a pause covers. A job with @delay has only its next firing, and one that only runs after others has none.

With --json, the fields are job, at, cause, run and note. run is the record of a run that waits, and null for a firing.)";

void addUpcomingCommand(CLI::App& app) {
    const auto options = std::make_shared<UpcomingOptions>();
    CLI::App& command =
        addCommand(app, "upcoming", "List the firings and delayed runs to come, soonest first",
                   "solocron upcoming\nsolocron upcoming 'billing-*' --until 7d");
    addDetails(command, upcomingDetails);
    options->jobs.addTo(command);
    addWhen(command, "--until", options->until, "Up to this time (default: 24h)", Looking::Ahead);
    addNumber(command, "--limit", options->limit, 1, 1'000'000, "At most this many (default: 1000)");
    addJsonFlag(command, options->json);
    runWithData(command, [options](Console& console) { listUpcoming(console, *options); });
}

const Registration upcomingCommand(Topic::Looking, addUpcomingCommand);

} // namespace
} // namespace solocron::cli
