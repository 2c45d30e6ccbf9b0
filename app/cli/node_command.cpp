#include "cli/commands.h"

namespace solocron::cli {

void addNodeCommand(CLI::App& app) {
    const auto given = std::make_shared<client::Connection>();
    CLI::App& command = addCommand(app, "node", "Run jobs", "solocron node --jobs /etc/solocron/jobs");
    addConnectionOptions(command, *given);
    command.callback([given] {
        requireConnection(*given);
        throw Error("this build cannot run a node");
    });
}

} // namespace solocron::cli
