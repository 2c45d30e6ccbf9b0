#include "cli/help/help_text.h"

#include "cli/shared/fitting/terminal.h"
#include "cli/shared/print.h"
#include "client/diagnosis/wording.h"

namespace solocron::cli {
namespace {

/// Where CLI11 starts the description of an option or a command.
constexpr int descriptionColumn = 30;

QStringList fittedHelpLine(const QString& line, int width) {
    const bool hasDescription = line.startsWith(' ') && line.size() > descriptionColumn &&
                                line[descriptionColumn - 1] == ' ' && width >= 2 * descriptionColumn;
    const int indent = hasDescription ? descriptionColumn : 0;
    QStringList lines = wrapped(line.mid(indent), width - indent);
    for (qsizetype index = 0; index < lines.size(); ++index) {
        lines[index].prepend(index == 0 ? line.left(indent) : QString(indent, ' '));
    }
    return lines;
}

} // namespace

void printHelp(const std::string& help) {
    const std::optional<int> width = terminalWidth();
    bool isExample = false;
    for (const QString& line : QString::fromStdString(help).trimmed().split('\n')) {
        // An example stays on one line, so that it can be pasted.
        isExample = isExample || line == "Examples:";
        std::ranges::for_each(width && !isExample ? fittedHelpLine(line, *width) : QStringList{line},
                              printLine);
    }
}

QString unknownCommand(const CLI::App& parent, const QString& name) {
    QStringList known;
    for (const CLI::App* command : parent.get_subcommands({})) {
        known += QString::fromStdString(command->get_name());
    }
    const QString nearest = client::nearestName(name, known);
    return QString("there is no command \"%1\"; %2")
        .arg(name, nearest.isEmpty() ? "see `solocron --help`" : "did you mean \"" + nearest + "\"?");
}

} // namespace solocron::cli
