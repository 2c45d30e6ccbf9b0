#include "client/health/examination.h"

#include "client/diagnosis/judgement.h"
#include "client/health/evidence.h"
#include "client/health/health.h"

#include <span>

namespace solocron::client {
namespace {

void openCases(std::vector<JobCase>& cases, std::vector<store::JobRecord> records) {
    cases.reserve(cases.size() + records.size());
    for (store::JobRecord& record : records) {
        JobStatus job = statusFrom(record);
        cases.push_back({std::move(record), std::move(job)});
    }
}

Task<> judgeCases(store::Store* store, Examination* examination) {
    const QHash<QString, std::vector<Run>> running = runningByJob(examination->running);
    std::vector<JobCase*> cases;
    QHash<QString, JobCase*> byName;
    for (JobCase& jobCase : examination->cases) {
        jobCase.job.running = running.value(jobCase.job.name);
        judgeState(jobCase.job, jobCase.record, examination->fleet);
        cases.push_back(&jobCase);
        byName.insert(jobCase.job.name, &jobCase);
    }
    co_await gatherEvidence(store, cases, examination->fleet.meta.now);
    judgeHealth(cases, {[&byName](const QString& name) { return byName.value(name); }}, examination->fleet);
}

/// The jobs that these cases run after, and that have not been asked for.
QStringList newLeaders(std::span<const JobCase> cases, QSet<QString>& asked) {
    QStringList leaders;
    for (const JobCase& jobCase : cases) {
        for (const QString& name : jobCase.job.definition->after) {
            if (!asked.contains(name)) {
                asked += name;
                leaders += name;
            }
        }
    }
    return leaders;
}

} // namespace

Task<Examination> examineAll(store::Store* store, FleetReader* reader) {
    store::Queries queries(*store);
    Examination examination;
    auto readingFleet = reader->whole();
    auto readingNames = queries.jobNames();
    examination.fleet = co_await readingFleet;
    const QStringList names = co_await readingNames;
    examination.running = co_await queries.running(examination.fleet.holders);
    std::vector<store::JobRecord> records = co_await queries.jobs(names);
    openCases(examination.cases, std::move(records));
    co_await judgeCases(store, &examination);
    co_return examination;
}

Task<Examination> examineSome(store::Store* store, FleetReader* reader, QStringList names) {
    store::Queries queries(*store);
    Examination examination;
    examination.fleet = co_await reader->withoutTables();
    examination.running = co_await queries.running(examination.fleet.holders);
    QSet<QString> asked(names.begin(), names.end());
    while (!names.isEmpty()) {
        const size_t known = examination.cases.size();
        std::vector<store::JobRecord> records = co_await queries.jobs(names);
        openCases(examination.cases, std::move(records));
        names = newLeaders(std::span(examination.cases).subspan(known), asked);
    }
    const QStringList all = asked.values();
    co_await reader->readEntries(&examination.fleet, all);
    co_await judgeCases(store, &examination);
    co_return examination;
}

} // namespace solocron::client
