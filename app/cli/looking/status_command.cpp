#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"
#include "cli/shared/print.h"
#include "client/diagnosis/wording.h"

#include <QJsonDocument>

namespace solocron::cli {
namespace {

QString headlineOf(const client::Status& status) {
    const auto troubles = std::ranges::count(status.items, true, &client::StatusItem::needsAttention);
    const QString totals =
        QString("%1, %2 up")
            .arg(client::counted(status.jobs, "job"), client::counted(status.nodesUp, "node"));
    return troubles == 0
               ? QString("Nothing needs attention (%1).").arg(totals)
               : QString("%1 %2 attention (%3).")
                     .arg(client::counted(troubles, "thing"), troubles == 1 ? "needs" : "need", totals);
}

void showStatus(Console& console, bool json) {
    const client::Status status = blockOn(console.status());
    if (json) {
        printBytes(QJsonDocument(client::statusToJson(status)).toJson(QJsonDocument::Compact) + '\n');
    } else {
        printLine(headlineOf(status));
        for (const client::StatusItem& item : status.items) {
            printLine({});
            printLine(
                QString("%1 %2: %3")
                    .arg(nameOf(item.kind), item.name.isEmpty() ? "cluster" : item.name, item.condition));
            printParagraph(client::sentence(item.reason), "  ");
        }
    }
    if (!status.isOk()) {
        throw Exit{1};
    }
}

constexpr const char* statusDetails = R"(A job's health is the first of these that applies, or else ok.
  retired                     Every node that had it has dropped it, or is gone
  paused                      It or the namespace is paused. Only the latter needs attention
  unserved                    No node can take it now
  stuck                       Its firings are being passed over, and will be until someone acts
  failing                     A run failed, timed out or was lost, and no whole firing has succeeded since
  blocked                     It runs after a job that is missing, retired, unserved, stuck, failing or blocked
  overdue                     overdue_after or deadline has passed
  slow                        A run has outlasted slow_after

Without slow_after, a run is slow at three times the longest of the last 20 successes, and at least 10 s more than that. With no success on record, it is slow once it has lasted 10 s and ten firings were skipped behind it.

A job is stuck when a slow run holds up its firings, or slow runs have every place of its group. It is also stuck after three firings in a row were missed while a node was there, met a lock that has no expiry or is another job's, were skipped behind a queued run, or were replaced before they could succeed. Last, it is stuck when a run has waited 10 s for a lock with no expiry, or when no node has taken its due work for 30 s. A job whose runs always outlast its period is ok, and so is one that waits its turn in a group.

With --json, it prints ok, at and items. Each item has these fields.
  kind, name                  namespace, node, job or alert, and which one
  condition                   empty, down or paused; silent or error; the job's health; or undelivered
  reason, cause_job           The cause and what to do next; the other job that this names
  needs_attention             Whether it makes the exit status 1)";

void addStatusCommand(CLI::App& app) {
    const auto json = std::make_shared<bool>();
    CLI::App& command =
        addCommand(app, "status", "Say what needs attention and why; exit 0 only if nothing does",
                   "solocron status\nsolocron status --json");
    addDetails(command, statusDetails);
    addJsonFlag(command, *json);
    runWithConsole(command, [json](Console& console) { showStatus(console, *json); });
}

const Registration statusCommand(Topic::Looking, addStatusCommand);

} // namespace
} // namespace solocron::cli
