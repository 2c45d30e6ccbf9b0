#include "client/console.h"

#include "client/context.h"
#include "client/diagnosis/judgement.h"
#include "client/diagnosis/wording.h"
#include "client/health/examination.h"

namespace solocron::client {
namespace {

Task<QHash<QString, QString>> digestsInForce(Context* context, QStringList jobs) {
    const store::Replies replies = co_await context->queries.jobField(jobs, "digest");
    QHash<QString, QString> digests;
    for (qsizetype index = 0; index < jobs.size(); ++index) {
        digests.insert(jobs[index], replies[index].text());
    }
    co_return digests;
}

} // namespace

Console::Console(const Connection& connection) : context_(std::make_unique<Context>(connection)) {}

Console::~Console() {
    close();
}

void Console::close() {
    context_->close();
}

Task<Instant> Console::now() {
    const store::Meta meta = co_await context_->queries.meta();
    co_return meta.now;
}

Task<QByteArray> Console::epoch() {
    const store::Meta meta = co_await context_->queries.meta();
    co_return meta.epoch;
}

Task<bool> Console::hasData() {
    const store::Meta meta = co_await context_->queries.meta();
    co_return !meta.epoch.isEmpty();
}

Task<Access> Console::access() {
    return context_->access();
}

Task<std::vector<JobStatus>> Console::jobs() {
    Examination examination = co_await examineAll(&context_->store, &context_->fleet);
    std::vector<JobStatus> jobs;
    jobs.reserve(examination.cases.size());
    for (JobCase& jobCase : examination.cases) {
        jobs.push_back(std::move(jobCase.job));
    }
    co_return jobs;
}

Task<std::vector<NodeStatus>> Console::nodes() {
    auto readingFleet = context_->fleet.whole();
    auto readingNames = context_->queries.jobNames();
    const Fleet fleet = co_await readingFleet;
    const QStringList names = co_await readingNames;
    const QHash<QString, QString> digests = co_await digestsInForce(context_.get(), names);
    OutdatedJobs outdated;
    co_return nodeStatuses(fleet, digests, outdated);
}

Task<std::vector<NodeJob>> Console::nodeJobs(QString node) {
    const Fleet fleet = co_await context_->fleet.whole();
    const Member* member = fleet.find(node);
    if (member == nullptr) {
        throw unknownName("node", node, fleet.names());
    }
    auto readingDigests = digestsInForce(context_.get(), member->table->jobs);
    const QHash<QString, Run> last = co_await context_->queries.lastRunsOn(node);
    const QHash<QString, QString> digests = co_await readingDigests;
    std::vector<NodeJob> rows;
    for (const QString& job : member->table->jobs) {
        const store::TableEntry entry = member->table->entries.value(job);
        rows.push_back({.job = job,
                        .digest = entry.digest,
                        .outdated = !digests[job].isEmpty() && digests[job] != entry.digest,
                        .labelMismatch = !entry.labelsMatch,
                        .last = last.contains(job) ? std::optional(last[job]) : std::nullopt});
    }
    co_return rows;
}

} // namespace solocron::client
