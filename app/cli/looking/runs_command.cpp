#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"
#include "client/diagnosis/wording.h"
#include "job/cost_text.h"

namespace solocron::cli {
namespace {

struct RunsOptions {
    QString job;
    std::optional<int> limit;
    std::optional<When> since;
    std::optional<When> until;
    QString node;
    QStringList outcomes;
    bool json = false;
};

Outcome outcomeTyped(const QString& text) {
    const Outcome outcome = outcomeNamed(text.trimmed().toLower());
    if (outcome == Outcome::Unknown) {
        throw InputError(
            QString("--outcome: expected queued, running, succeeded, failed, timed_out, cancelled, lost, "
                    "skipped or missed, not \"%1\"")
                .arg(text));
    }
    return outcome;
}

QString runNote(const Run& run, Instant now) {
    QStringList notes;
    notes += run.cause == Cause::Schedule ? QString() : nameOf(run.cause);
    notes += run.key.isEmpty() ? QString() : "key " + run.key;
    for (const auto& [name, value] : run.params.asKeyValueRange()) {
        notes += name + '=' + value;
    }
    notes += run.shard ? QString("shard %1").arg(*run.shard) : QString();
    notes += run.attempt > 1 ? QString("attempt %1").arg(run.attempt) : QString();
    notes += run.count > 1 ? client::counted(run.count, "firing") : QString();
    notes += run.lastScheduledAt ? "the last at " + timeCell(run.lastScheduledAt) : QString();
    notes += run.readyAt > now ? "may start " + client::relative(*run.readyAt, now) : QString();
    notes += run.reason.isEmpty() && run.exitCode.value_or(0) != 0
                 ? QString("exit code %1").arg(*run.exitCode)
                 : run.reason;
    notes += run.progress && run.outcome != Outcome::Succeeded ? formatProgress(*run.progress) : QString();
    notes.removeAll(QString());
    return notes.join(", ");
}

QStringList runRow(const Run& run, Instant now) {
    const bool isTimely = run.startedAt && run.cause == Cause::Schedule && run.attempt == 1;
    return {run.id,
            run.job,
            timeCell(run.scheduledAt),
            isTimely ? client::roughly(*run.startedAt - run.scheduledAt) : QString(),
            run.startedAt ? client::roughly(run.finishedAt.value_or(now) - *run.startedAt) : QString(),
            run.node,
            nameOf(run.outcome),
            run.cost.cpuTime ? client::roughly(*run.cost.cpuTime) : QString(),
            run.cost.peakMemory ? formatSize(*run.cost.peakMemory) : QString(),
            runNote(run, now)};
}

/// A listing back to a time is also cut where the job's older successes have been trimmed.
void noteTrimmedSuccesses(Console& console, const QString& name, const std::vector<Run>& runs) {
    const int kept = blockOn(console.job(name)).definition->keepRuns;
    if (std::ranges::count(runs, Outcome::Succeeded, &Run::outcome) >= kept) {
        printNotice(
            QString("%1 keeps only its last %2, so there may have been more; `solocron stats %1` counts them")
                .arg(name, client::counted(kept, "successful run")));
    }
}

client::RunQuery queryFor(const RunsOptions& options, Instant now) {
    client::RunQuery query{.limit = options.limit.value_or(50), .node = options.node};
    if (options.since) {
        query.since = options.since->at(now);
    }
    if (options.until) {
        query.until = options.until->at(now);
    }
    if (query.since && query.until && query.until < query.since) {
        throw InputError(QString("--until: %1 is before --since, which is %2")
                             .arg(timeCell(query.until), timeCell(query.since)));
    }
    if (!options.job.isEmpty()) {
        query.jobs = {options.job};
    }
    for (const QString& list : options.outcomes) {
        std::ranges::transform(list.split(','), std::back_inserter(query.outcomes), outcomeTyped);
    }
    return query;
}

void listRuns(Console& console, const RunsOptions& options) {
    const client::RunQuery query = queryFor(options, blockOn(console.now()));
    const auto [runs, hasMore] = blockOn(console.runListing(query));
    if (options.json) {
        printJson(runs, runToJson);
    } else {
        const Instant now = blockOn(console.now());
        const auto toRow = [now](const Run& run) { return runRow(run, now); };
        printRows(runs,
                  {"RUN", "JOB", "SCHEDULED", "LATE", "TOOK", "NODE", "OUTCOME", "CPU", "MEMORY", "NOTE"},
                  toRow, "no such runs are on record", {"CPU", "MEMORY", "LATE"});
    }
    if (hasMore) {
        printCutNotice("newest", std::ssize(runs), "--until or --outcome");
    } else if (query.since && !options.job.isEmpty()) {
        noteTrimmedSuccesses(console, options.job, runs);
    }
}

constexpr const char* runsDetails =
    R"(Records are ordered by when they ended, or else started, or else may start. With --json, each has these fields.
  id, job                     The id is a string of digits
  cause                       schedule, trigger, backfill, after or rerun
  outcome, exit_code          As for --outcome; the command's exit status
  reason                      Why it did not succeed, what it waits for, or who freed its key
  params, key                 What its trigger gave
  scheduled_at                The firing
  count, last_scheduled_at    How many firings the record stands for, and the last of them
  ready_at                    While it is queued, the earliest that it may start
  started_at, finished_at     On Redis's clock; duration_ms is the time between them
  cpu_ms, peak_memory_bytes   What a command's processes used together, once it has ended
  progress                    done, total and text, from its last ::progress line
  node                        Where it runs or ran; while it is queued, the only node that may take it
  shard, attempt              As the run sees them, like fencing_token)";

void addRunsCommand(CLI::App& app) {
    const auto options = std::make_shared<RunsOptions>();
    CLI::App& command =
        addCommand(app, "runs", "List runs, and firings that did not run, newest first",
                   "solocron runs nightly-report\nsolocron runs --outcome failed,timed_out,lost --since 12h");
    addDetails(command, runsDetails);
    addText(command, "JOB", options->job, "By default, every job");
    addNumber(command, "--limit", options->limit, 1, 1'000'000, "At most this many (default: 50)");
    addWhen(command, "--since", options->since,
            "Leave out what ended earlier, as 2h, yesterday or 2027-01-15");
    addWhen(command, "--until", options->until, "Leave out what began later");
    addText(command, "--node", options->node, "Only the runs on this node")->type_name("NAME");
    addTexts(command, "--outcome", options->outcomes,
             "Any of queued, running, succeeded, failed, timed_out, cancelled, lost, skipped, missed")
        ->allow_extra_args(false)
        ->type_name("OUTCOME")
        ->each([](const std::string& list) {
            std::ranges::for_each(QString::fromStdString(list).split(','), outcomeTyped);
        });
    addJsonFlag(command, options->json);
    runWithData(command, [options](Console& console) { listRuns(console, *options); });
}

const Registration runsCommand(Topic::Looking, addRunsCommand);

} // namespace
} // namespace solocron::cli
