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

void addDoctorCommand(CLI::App& app) {
    const auto options = std::make_shared<DoctorOptions>();
    CLI::App& command =
        addCommand(app, "doctor", "Check Redis and the nodes, or print the ACL for a role",
                   "solocron doctor\necho \"$(solocron doctor --print-acl viewer) >$PASSWORD\" | redis-cli");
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
