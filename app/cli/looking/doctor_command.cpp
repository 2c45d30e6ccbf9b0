#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"

namespace solocron::cli {
namespace {

struct DoctorOptions {
    client::Connection connection;
    QString role;
    bool json = false;
};

void printAcl(const DoctorOptions& options) {
    const auto role = options.role == "viewer" ? client::Role::Viewer
                      : options.role == "node" ? client::Role::Node
                                               : client::Role::Operator;
    printLine(client::aclFor(role, client::resolveConnection(options.connection).space));
    printNotice("add >PASSWORD to the end, and give the line to redis-cli on every server; then ACL SAVE or "
                "CONFIG REWRITE");
    printNotice(
        "named locks are outside the namespace: add ~KEY for each, or a pattern such as ~simpleTask:*");
}

QJsonObject findingToJson(const client::Finding& finding) {
    return {{"check", finding.check}, {"level", nameOf(finding.level)}, {"message", finding.message}};
}

QStringList findingRow(const client::Finding& finding) {
    return {finding.check, nameOf(finding.level), finding.message};
}

void examine(const DoctorOptions& options) {
    Console console(requireConnection(options.connection));
    const std::vector<client::Finding> findings = blockOn(console.doctor());
    if (options.json) {
        printJson(findings, findingToJson);
    } else {
        printRows(findings, {"CHECK", "RESULT", "DETAIL"}, findingRow, "nothing was checked");
    }
    if (std::ranges::count(findings, client::Finding::Level::Problem, &client::Finding::level) > 0) {
        throw Exit{1};
    }
}

constexpr const char* doctorDetails =
    R"(It tries what a node does, so give it a node's account. It leaves no data. Each check has the level ok, warning or problem, and a problem makes the exit status 1. With --json, the fields are check, level and message.
  version                     Redis is 6.2 or later
  eviction                    The policy is noeviction
  memory                      Redis is under 90% of maxmemory
  persistence                 There is an append-only file, and the last write to disk worked
  replicas                    WAIT is allowed, which only --min-replicas needs
  permissions                 The account may do all that a node does, or is a viewer
  writes, scripts, locks      Redis takes writes, runs the scripts, and lets the jobs' locks be taken
  namespace                   It can be read
  nodes                       Some are up, and none is silent or reports an error
  clocks                      No node's clock is 2 s or more from Redis's
  versions, definitions       The nodes have the same release and the same definitions
  costs                       Which nodes use a cgroup, and which sample
  jobs                        None is unserved or overdue

Without INFO, the checks of eviction, memory, persistence and replicas are warnings that say what to set.)";

void addDoctorCommand(CLI::App& app) {
    const auto options = std::make_shared<DoctorOptions>();
    CLI::App& command =
        addCommand(app, "doctor", "Check Redis and the nodes, or print the ACL for a role",
                   "solocron doctor\necho \"$(solocron doctor --print-acl viewer) >$PASSWORD\" | redis-cli");
    addDetails(command, doctorDetails);
    addChoice(command, "--print-acl", options->role, {"viewer", "operator", "node"},
              "Print the command that makes such a Redis user, without Redis")
        ->excludes(addJsonFlag(command, options->json));
    addZoneOption(command);
    addConnectionOptions(command, options->connection);
    command.callback([options] { (options->role.isEmpty() ? examine : printAcl)(*options); });
}

const Registration doctorCommand(Topic::Looking, addDoctorCommand);

} // namespace
} // namespace solocron::cli
