#include "cli/shared/queued_parts.h"

#include "cli/shared/listing.h"
#include "cli/shared/output_printer.h"
#include "cli/shared/progress.h"

namespace solocron::cli {
namespace {

/// A single part's output is printed as it comes. That of several is printed as each ends, unmixed.
std::vector<Run> awaitParts(Console& console, const std::vector<Run>& parts, bool printsOutput) {
    Progress progress(console, parts);
    std::map<QString, OutputPrinter> printers;
    awaitInRedis(console, 100ms, [&] {
        for (const Run& run : progress.update()) {
            if (printsOutput) {
                printers[run.id].printToEnd(console, run);
            }
            printNotice(runSummary(run));
        }
        const std::vector<Run> latest = progress.parts();
        if (printsOutput && latest.size() == 1 && latest.front().outcome == Outcome::Running) {
            printers[latest.front().id].print(blockOn(console.output(latest.front())));
        }
        progress.explainDelay();
        return progress.isOver();
    });
    return progress.parts();
}

/// As "remind: run 17 queued; it is due at 2027-01-15T09:00:00Z".
void reportPart(const Run& run, Instant now) {
    const bool isLater = run.outcome == Outcome::Queued && run.scheduledAt > now;
    const QString time = isLater ? "; it is due at " + timeCell(run.scheduledAt) : QString();
    const QString firing =
        run.cause == Cause::Rerun ? "; it repeats the firing of " + timeCell(run.scheduledAt) : "";
    (client::isFinal(run.outcome) ? printNotice
                                  : printLine)(run.job + ": " + runSummary(run) + time + firing);
}

} // namespace

void addAfterQueueingOptions(CLI::App& command, AfterQueueing& target) {
    addFlag(command, "--wait", target.wait, "Print the output, and exit 0 only if every part succeeds");
    addJsonFlag(command, target.json);
}

void followParts(Console& console, const std::vector<Run>& parts, AfterQueueing how) {
    const bool waits = how.wait && !parts.empty();
    const std::vector<Run> latest = waits ? awaitParts(console, parts, !how.json) : parts;
    if (how.json) {
        printJson(latest, runToJson);
    } else if (!waits) {
        const Instant now = blockOn(console.now());
        std::ranges::for_each(parts, [now](const Run& run) { reportPart(run, now); });
    }
    const bool isWell = waits ? std::ranges::all_of(latest, Progress::isSuccess, &Run::outcome)
                              : std::ranges::none_of(latest, client::isFinal, &Run::outcome);
    if (!isWell) {
        throw Exit{1};
    }
}

} // namespace solocron::cli
