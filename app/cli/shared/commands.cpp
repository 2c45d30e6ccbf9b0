#include "cli/shared/commands.h"

#include <array>
#include <map>

namespace solocron::cli {
namespace {

constexpr std::array topicHeadings{"Run jobs", "Work on job files", "Look at a cluster", "Act on a cluster",
                                   "Get help"};

std::multimap<Topic, void (*)(CLI::App&)>& knownCommands() {
    static std::multimap<Topic, void (*)(CLI::App&)> commands;
    return commands;
}

} // namespace

Registration::Registration(Topic topic, void (*add)(CLI::App&)) {
    knownCommands().emplace(topic, add);
}

void addCommands(CLI::App& app) {
    for (const auto& [topic, add] : knownCommands()) {
        const size_t before = app.get_subcommands({}).size();
        add(app);
        const std::vector<CLI::App*> commands = app.get_subcommands({});
        for (size_t added = before; added < commands.size(); ++added) {
            commands[added]->group(topicHeadings.at(static_cast<size_t>(topic)));
        }
    }
}

} // namespace solocron::cli
