#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"
#include "client/diagnosis/wording.h"

namespace solocron::cli {
namespace {

QStringList nodeRow(const client::NodeStatus& node, Instant now) {
    TextMap labels = node.labels;
    labels.remove("host");
    QStringList notes{node.outdated.isEmpty() ? QString() : "outdated for " + client::listed(node.outdated),
                      node.error};
    notes.removeAll(QString());
    return {node.name,
            nameOf(node.state),
            node.host,
            node.version,
            QString::number(node.jobs.size()),
            QString("%1/%2").arg(node.running).arg(node.slots),
            (node.clockOffset < 0ms ? '-' : '+') + client::roughly(node.clockOffset),
            client::relative(node.seenAt, now),
            client::labelsText(labels),
            notes.join("; ")};
}

void listNodes(Console& console, bool json) {
    const Instant now = blockOn(console.now());
    const std::vector<client::NodeStatus> nodes = blockOn(console.nodes());
    if (json) {
        printJson(nodes, nodeToJson);
        return;
    }
    const auto toRow = [now](const client::NodeStatus& node) { return nodeRow(node, now); };
    printRows(nodes,
              {"NODE", "STATE", "HOST", "VERSION", "JOBS", "RUNNING", "CLOCK", "SEEN", "LABELS", "NOTE"},
              toRow, "no node has been seen for 24 hours", {"HOST", "CLOCK", "VERSION"});
}

void addNodesCommand(CLI::App& app) {
    const auto json = std::make_shared<bool>();
    CLI::App& command = addCommand(app, "nodes", "List the nodes, with their state and load",
                                   "solocron nodes\nsolocron nodes --json    # with each node's jobs");
    addJsonFlag(command, *json);
    runWithData(command, [json](Console& console) { listNodes(console, *json); });
}

const Registration nodesCommand(Topic::Looking, addNodesCommand);

} // namespace
} // namespace solocron::cli
