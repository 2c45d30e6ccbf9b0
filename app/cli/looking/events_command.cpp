#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"

namespace solocron::cli {
namespace {

struct EventsOptions {
    QString target;
    std::optional<int> limit;
    bool json = false;
};

QJsonObject eventToJson(const client::Event& event) {
    return {{"id", event.id},           {"at", formatMeasured(event.at)},
            {"action", event.action},   {"target", jsonText(event.target)},
            {"by", jsonText(event.by)}, {"detail", jsonText(event.detail)}};
}

QStringList eventRow(const client::Event& event) {
    return {timeCell(event.at), event.action, event.target == client::everyJob ? "(all jobs)" : event.target,
            event.by, event.detail};
}

void listEvents(Console& console, const EventsOptions& options) {
    const auto [events, hasMore] = blockOn(console.events(options.limit.value_or(100), options.target));
    if (options.json) {
        printJson(events, eventToJson);
    } else {
        printRows(events, {"TIME", "ACTION", "TARGET", "BY", "DETAIL"}, eventRow,
                  options.target.isEmpty() ? "no events are on record"
                                           : "no events about that are on record");
    }
    if (hasMore) {
        printCutNotice("newest", std::ssize(events), "a TARGET");
    }
}

constexpr const char* eventsDetails =
    R"(The last 10,000 are kept. A job's events include those about all jobs. Triggers from the C++ library are left out, since they would flood the list.

With --json, each has these fields.
  id, at, detail              Which event, when, and the particulars
  action                      trigger, rerun, backfill, cancel, pause, resume, drain, undrain, forget, unlock, join, stop, die or recover
  target                      A job, a node, a lock's key, or * for all jobs
  by                          user@host as the caller's machine gives it, or an API token's name)";

void addEventsCommand(CLI::App& app) {
    const auto options = std::make_shared<EventsOptions>();
    CLI::App& command = addCommand(app, "events", "List who triggered, paused, cancelled or unlocked what",
                                   "solocron events nightly-report\nsolocron events --limit 1000 --json");
    addDetails(command, eventsDetails);
    addText(command, "TARGET", options->target, "A job, a node or a lock's key (default: all)");
    addNumber(command, "--limit", options->limit, 1, 1'000'000,
              "At most this many, newest first (default: 100)");
    addJsonFlag(command, options->json);
    runWithConsole(command, [options](Console& console) { listEvents(console, *options); });
}

const Registration eventsCommand(Topic::Looking, addEventsCommand);

} // namespace
} // namespace solocron::cli
