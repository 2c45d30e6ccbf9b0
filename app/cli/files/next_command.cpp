#include "cli/shared/commands.h"
#include "cli/shared/listing.h"
#include "client/diagnosis/wording.h"
#include "job/files/job_file.h"
#include "schedule/schedule.h"
#include "schedule/zone.h"

#include <QDateTime>
#include <QJsonDocument>

namespace solocron::cli {
namespace {

struct NextOptions {
    /// With `jobs`, a job's name.
    QString expression;
    QStringList jobs;
    QString dialect;
    QString zone = "UTC";
    std::optional<When> after;
    std::optional<int> count;
    bool json = false;
};

std::vector<Instant> nextFirings(const Schedule& schedule, Instant after, int count) {
    std::vector<Instant> firings;
    for (auto next = schedule.first(after); next && std::ssize(firings) < count;) {
        firings.push_back(*next);
        next = schedule.fixedDelay() ? schedule.afterRun(*next) : schedule.next(*next);
    }
    return firings;
}

QString localTime(Instant instant, const Zone& zone) {
    const auto period = std::ranges::upper_bound(zone.periods, epochMs(instant), {}, &ZonePeriod::start) - 1;
    const QDateTime local = QDateTime::fromMSecsSinceEpoch(epochMs(instant), Qt::OffsetFromUTC,
                                                           static_cast<int>(period->offset / 1000));
    return local.toString("ddd d MMM yyyy HH:mm:ss t");
}

void printFirings(const std::vector<Instant>& firings, const Zone& zone) {
    for (const Instant firing : firings) {
        printLine(formatScheduled(firing) + "  " + localTime(firing, zone));
    }
    if (firings.empty()) {
        printLine("never fires");
    }
}

struct ZonedSchedule {
    Schedule schedule;
    QString zone;
};

ZonedSchedule scheduleGiven(const NextOptions& options) {
    const auto dialect =
        options.dialect.isEmpty() ? std::nullopt : std::optional(parseDialect(options.dialect));
    return {Schedule::parse(options.expression, dialect, options.zone), options.zone};
}

ZonedSchedule scheduleInFiles(const QString& name, const QStringList& paths) {
    QStringList names;
    for (const JobPtr& job : loadJobs(paths).jobs) {
        if (job->name == name) {
            return {job->schedule, QJsonDocument::fromJson(job->publicJson)[u"zone"].toString("UTC")};
        }
        names += job->name;
    }
    throw client::unknownName("job", name, names);
}

void showNext(const NextOptions& options) {
    const auto [schedule, zone] =
        options.jobs.isEmpty() ? scheduleGiven(options) : scheduleInFiles(options.expression, options.jobs);
    const auto firings =
        nextFirings(schedule, options.after.value_or(When()).at(wallClock()), options.count.value_or(5));
    for (const QString& warning : schedule.warnings()) {
        printNotice("warning: " + warning);
    }
    if (options.json) {
        printJson(firings, formatScheduled);
    } else {
        printNotice(schedule.describe() + (schedule.fixedDelay() ? "; if runs took no time:" : ""));
        printFirings(firings, loadZone(zone));
    }
}

void addNextCommand(CLI::App& app) {
    const auto options = std::make_shared<NextOptions>();
    CLI::App& command =
        addCommand(app, "next", "Show the next firings of a schedule or a job, without Redis",
                   "solocron next '30 2 * * *' --zone Europe/Berlin\n"
                   "solocron next '0/10 * * * * ?' --after 2027-01-15T09:00:00Z --count 3 --json\n"
                   "solocron next invoices --jobs jobs.toml");
    addText(command, "EXPR", options->expression,
            "Cron, a macro, @every, @delay or @at, in quotes; or, with --jobs, a job's name")
        ->required();
    addChoice(command, "--dialect", options->dialect, {"unix", "spring", "quartz"},
              "By default, the expression's shape decides");
    addText(command, "--zone", options->zone, "An IANA time zone (default: UTC)")->type_name("ZONE");
    addTexts(command, "--jobs", options->jobs,
             "Job files or folders; applies the job's spread, exclude and shift")
        ->type_name("PATH")
        ->allow_extra_args(false)
        ->excludes("--zone", "--dialect");
    addWhen(command, "--after", options->after, "Start there, as 2027-01-15 (default: now)");
    addNumber(command, "--count", options->count, 1, 100'000, "How many (default: 5)");
    addJsonFlag(command, options->json);
    command.callback([options] { showNext(*options); });
}

const Registration nextCommand(Topic::Files, addNextCommand);

} // namespace
} // namespace solocron::cli
