#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"
#include "client/lookup/definitions.h"
#include "job/files/job_writer.h"

namespace solocron::cli {
namespace {

struct ShowOptions {
    QString job;
    bool history = false;
    bool json = false;
};

constexpr QLatin1String hiddenKeysInWords("env, stdin, a URL, a header or a body");

/// As "since 2027-01-15T09:00:00Z, from alpha".
QString originInWords(const client::Definition& definition) {
    if (!definition.since) {
        return "since a time that was not recorded";
    }
    return QString("since %1, from %2").arg(timeCell(definition.since), definition.node);
}

void printKeysAsToml(const client::Definition& definition, const QString& indent) {
    for (const QString& line : jobToToml(definition.job, definition.keys).split('\n', Qt::SkipEmptyParts)) {
        printLine(indent + line);
    }
    if (definition.hasHiddenKeys != false) {
        printLine(indent + QString("# It %1 hidden keys, which never leave the nodes: %2.")
                               .arg(definition.hasHiddenKeys ? "also has" : "may have", hiddenKeysInWords));
    }
}

void printKeyChanges(const client::Definition& definition) {
    for (const client::KeyChange& change : *definition.changes) {
        if (!change.from.isUndefined()) {
            printLine("  - " + change.key + " = " + tomlValue(change.from));
        }
        if (!change.to.isUndefined()) {
            printLine("  + " + change.key + " = " + tomlValue(change.to));
        }
    }
    if (definition.hasHiddenChange != false) {
        printLine(QString("  * a hidden part %1: %2")
                      .arg(definition.hasHiddenChange ? "changed" : "may have changed", hiddenKeysInWords));
    }
}

void printDefinitionHistory(const std::vector<client::Definition>& definitions) {
    for (const client::Definition& definition : definitions) {
        const QString standing = definition.isInForce ? "in force"
                                 : definition.changes ? "replaced"
                                                      : "replaced, the oldest kept";
        printLine(QString("%1  %2 (%3)").arg(definition.digest, originInWords(definition), standing));
        if (definition.changes) {
            printKeyChanges(definition);
            printLine({});
        } else {
            printKeysAsToml(definition, "    ");
        }
    }
}

void showDefinitions(Console& console, const ShowOptions& options) {
    std::vector<client::Definition> definitions = blockOn(console.definitions(options.job));
    if (!options.history) {
        definitions.resize(1);
    }
    if (options.json) {
        printJson(definitions, client::definitionToJson);
    } else if (options.history) {
        printDefinitionHistory(definitions);
    } else {
        printLine(QString("# %1, in force %2").arg(definitions[0].digest, originInWords(definitions[0])));
        printKeysAsToml(definitions[0], {});
    }
}

constexpr const char* showDetails =
    R"(env, stdin, URLs, headers, bodies and mail addresses are hidden, since they never reach Redis. The history says that one of them changed, and not which. It does not see a change inside an env_file or a script.

With --json, each has these fields.
  job, digest, definition     The definition has the keys as written, less the hidden ones
  in_force, since, until      Whether and when it was in force
  node                        The node that put it in force
  has_hidden_keys             Whether it has any
  changes                     key, from and to for each key that differs from the definition before
  hidden_changed              null where that cannot be told)";

void addShowCommand(CLI::App& app) {
    const auto options = std::make_shared<ShowOptions>();
    CLI::App& command = addCommand(app, "show", "Print a job's definition, or what changed in it and when",
                                   "solocron show nightly-report\nsolocron show nightly-report --history");
    addDetails(command, showDetails);
    addText(command, "JOB", options->job, "The job's name")->required();
    addFlag(command, "--history", options->history,
            "Every definition that is kept, newest first, with its changes");
    addJsonFlag(command, options->json);
    runWithConsole(command, [options](Console& console) { showDefinitions(console, *options); });
}

const Registration showCommand(Topic::Looking, addShowCommand);

} // namespace
} // namespace solocron::cli
