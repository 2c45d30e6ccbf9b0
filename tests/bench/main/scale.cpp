#include "base/error.h"
#include "bench/main/meter.h"
#include "bench/main/modes.h"
#include "store/reading/queries.h"

#include <QJsonDocument>

#include <csignal>

namespace solocron::bench {
namespace {

double secondsTaken(const std::function<void()>& step) {
    const double begin = now();
    step();
    return rounded(now() - begin, 3);
}

QStringList tableFingerprints(store::Queries& queries) {
    QStringList tables;
    for (const store::NodeRecord& node : blockOn(queries.nodes())) {
        tables += node.table;
    }
    return tables;
}

bool haveSchedule(store::Queries& queries, const QStringList& jobs, const QString& schedule) {
    return std::ranges::all_of(
        blockOn(queries.jobField(jobs, "definition")),
        [&](const redis::Reply& definition) { return definition.text().contains(schedule); });
}

void awaitSchedule(store::Queries& queries, int jobs, const QString& schedule) {
    constexpr int pageSize = 1000;
    for (int first = 0; first < jobs; first += pageSize) {
        QStringList names;
        for (int job = first; job < std::min(jobs, first + pageSize); ++job) {
            names += 'j' + QString::number(job);
        }
        waitFor("the new definitions", [&] {
            // One job is watched first, so that the waiting costs Redis little.
            return haveSchedule(queries, {names.last()}, schedule) && haveSchedule(queries, names, schedule);
        });
    }
}

/// Until every node has stored its new table, and every job's new definition is in force.
double timeReload(Testbed& testbed, int jobs) {
    store::Store store({.url = testbed.url()}, testbed.space());
    store::Queries queries(store);
    const QStringList oldTables = tableFingerprints(queries);
    const auto isNew = [&](const QString& table) {
        return !oldTables.contains(table) && !table.startsWith('~');
    };
    const QString schedule = dailyIn(13);
    testbed.writeShellJobs(jobs, schedule);
    return secondsTaken([&] {
        for (const Child& node : testbed.nodes()) {
            node.signal(SIGHUP);
        }
        awaitSchedule(queries, jobs, schedule);
        waitFor("the new tables", [&] { return std::ranges::all_of(tableFingerprints(queries), isNew); });
    });
}

double timeListing(const Testbed& testbed, int jobs) {
    QFile listing;
    const double seconds = secondsTaken([&] { listing.setFileName(testbed.solocron({"jobs", "--json"})); });
    if (!listing.open(QIODevice::ReadOnly) ||
        QJsonDocument::fromJson(listing.readAll()).array().size() != jobs) {
        throw Error("`solocron jobs --json` did not list every job");
    }
    return seconds;
}

} // namespace

QJsonObject scale(const Plan& plan) {
    Testbed testbed;
    Meter meter(testbed);
    testbed.writeShellJobs(plan.jobs, dailyIn(12));
    QJsonObject result{{"startup_s", secondsTaken([&] {
                            testbed.startShellNodes(plan.nodes);
                            testbed.awaitReady();
                        })}};
    meter.longestScript();
    merge(result, meter.memory());
    result["reload_s"] = timeReload(testbed, plan.jobs);
    meter.longestScript();
    result["after_reload"] = meter.memory();
    result["jobs_json_s"] = timeListing(testbed, plan.jobs);
    result["status_s"] = secondsTaken([&] { testbed.solocron({"status"}); });
    testbed.stopNodes();
    result["longest_script_ms"] = meter.longestScript();
    return result;
}

} // namespace solocron::bench
