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

constexpr const char* importDetails =
    R"(A job's name is made of its program's name and a digest of the schedule, user and command, so moving a line keeps its name. After a first %, each further one is a line break in stdin. These are also taken.
  @every 5m                   The same schedule
  -s before a command         overlap = "skip", as in OpenBSD
  -, -n, -q                   Nothing, since they only steer cronie's log and mail

Each of these gets a warning, with its file and line.
  @reboot, LOGNAME            Left out
  MAILTO, MAILFROM            A notify line in a comment, for each job below
  CONTENT_TYPE                No effect, like CONTENT_TRANSFER_ENCODING: mail is plain UTF-8
  CRON_TZ                     The zone of the lines below, though Debian's cron ignores it
  TZ                          Reaches the commands, and changes no schedule
  RANDOM_DELAY                Delays nothing; see the job key spread
  22-2, FRI-SUN, 5/10         Runs as it reads, though Debian's cron does not run it
  10~40                       One value of that range
  PATH=$PATH:/opt, ~/bin      Not expanded, as under cron
  date +%F                    Cut at the %, as under cron
  an unknown user             Imported as it stands, like a command that starts with a user's name
  cron.d/a.b, bill~           A file that cron would pass over is left out

A line with six or seven time fields is an error, which gives the schedule to write by hand. A crontab may have 4MiB, and must be UTF-8 outside its comments.)";

void addImportCommand(CLI::App& app) {
    const auto options = std::make_shared<ImportOptions>();
    CLI::App& command =
        addCommand(app, "import-crontab", "Print a job file that does what crontabs do",
                   "crontab -l | solocron import-crontab /dev/stdin --run-on one > jobs.toml\n"
                   "solocron import-crontab /etc/cron.d/* --system --run-on all");
    addDetails(command, importDetails);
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
