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

void addStatusCommand(CLI::App& app) {
    const auto json = std::make_shared<bool>();
    CLI::App& command =
        addCommand(app, "status", "Say what needs attention and why; exit 0 only if nothing does",
                   "solocron status\nsolocron status --json");
    addJsonFlag(command, *json);
    runWithConsole(command, [json](Console& console) { showStatus(console, *json); });
}

const Registration statusCommand(Topic::Looking, addStatusCommand);

} // namespace
} // namespace solocron::cli
