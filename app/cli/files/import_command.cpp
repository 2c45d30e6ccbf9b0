#include "cli/shared/commands.h"
#include "cli/shared/print.h"
#include "job/files/crontab.h"

namespace solocron::cli {
namespace {

struct ImportOptions {
    QStringList files;
    QString runOn;
    CrontabOptions crontab;
};

void importFiles(ImportOptions options) {
    options.crontab.runOn = options.runOn == "all" ? RunOn::All : RunOn::One;
    const CrontabImport imported = importCrontabs(readCrontabs(options.files), options.crontab);
    for (const QString& warning : imported.warnings) {
        printNotice("warning: " + warning);
    }
    printBytes(imported.toml.toUtf8());
}

void addImportCommand(CLI::App& app) {
    const auto options = std::make_shared<ImportOptions>();
    CLI::App& command =
        addCommand(app, "import-crontab", "Print a job file that does what crontabs do",
                   "crontab -l | solocron import-crontab /dev/stdin --run-on one > jobs.toml\n"
                   "solocron import-crontab /etc/cron.d/* --system --run-on all");
    addTexts(command, "FILE", options->files, "Crontabs")->required();
    addChoice(command, "--run-on", options->runOn, {"one", "all"},
              "Whether a firing runs on one node, or on all as under cron")
        ->required();
    CLI::Option* system =
        addFlag(command, "--system", options->crontab.system, "Lines have a user column, as in /etc/cron.d");
    addText(command, "--user", options->crontab.user,
            "Whose crontab it is (default: the jobs run as the node's user)")
        ->type_name("USER")
        ->excludes(system);
    addText(command, "--zone", options->crontab.zone, "The zone that cron ran in (default: this machine's)")
        ->type_name("ZONE");
    command.callback([options] { importFiles(*options); });
}

const Registration importCommand(Topic::Files, addImportCommand);

} // namespace
} // namespace solocron::cli
