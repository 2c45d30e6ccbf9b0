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

constexpr const char* nodesDetails =
    R"(There is one row for each name, which is that of its latest process. With --json, each has these fields.
  name, host, version         As the node reports them, like labels and slots
  state                       up; draining, if drained or stopping; silent; or stopped
  drained                     Whether `solocron drain` is in force
  running                     How many runs it had at its last heartbeat
  clock_offset_ms             Its wall clock less Redis's
  joined_at, seen_at          When it joined, and its last heartbeat
  jobs, outdated              The jobs in its files, and those for which another definition is in force
  error                       A rejected reload, why it cannot claim, what its machine lacks, or odd data in Redis)";

void addNodesCommand(CLI::App& app) {
    const auto json = std::make_shared<bool>();
    CLI::App& command = addCommand(app, "nodes", "List the nodes, with their state and load",
                                   "solocron nodes\nsolocron nodes --json    # with each node's jobs");
    addDetails(command, nodesDetails);
    addJsonFlag(command, *json);
    runWithData(command, [json](Console& console) { listNodes(console, *json); });
}

const Registration nodesCommand(Topic::Looking, addNodesCommand);

} // namespace
} // namespace solocron::cli
