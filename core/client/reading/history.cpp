#include "client/reading/history.h"

#include "client/context.h"

namespace solocron::client {

struct StreamWalk {
    QByteArray key;
    QByteArray highest = "+";
    /// Nothing that is left in it ended later.
    Instant reached = Instant::max();
    bool ended = false;
};

namespace {

constexpr int largestHistoryPage = 1000;

std::vector<StreamWalk> walksFor(const store::Keys& keys, const RunQuery& query) {
    const bool successes = query.wants(Outcome::Succeeded);
    const bool problems =
        query.outcomes.isEmpty() || std::ranges::any_of(query.outcomes, [](Outcome outcome) {
            return isFinal(outcome) && outcome != Outcome::Succeeded;
        });
    std::vector<StreamWalk> walks;
    for (const QString& job : query.jobs) {
        if (successes) {
            walks.push_back({keys.runs(job)});
        }
        if (problems) {
            walks.push_back({keys.problems(job)});
        }
    }
    return walks;
}

QByteArray streamIdAt(Instant time) {
    return QByteArray::number(std::max<qint64>(epochMs(time), 0));
}

void advance(StreamWalk& walk, const redis::Reply& page, int asked, const RunQuery& query,
             std::vector<Run>& found) {
    walk.ended = std::ssize(page.items) < asked;
    for (const store::StreamEntry& entry : store::entriesOf(page)) {
        walk.highest = '(' + entry.id;
        walk.reached = entry.addedAt();
        if (auto run = runIn(entry); run && query.admits(*run)) {
            found.push_back(std::move(*run));
        }
    }
}

} // namespace

std::optional<Run> runIn(const store::StreamEntry& entry) {
    return store::parseRun(entry.field("run"));
}

Event eventIn(const store::StreamEntry& entry) {
    const auto text = [&entry](const char* name) { return QString::fromUtf8(entry.field(name)); };
    return {QString::fromUtf8(entry.id),
            entry.addedAt(),
            text("action"),
            text("target"),
            text("by"),
            text("detail")};
}

void sortNewestFirst(std::vector<Run>& runs) {
    std::ranges::sort(runs, [](const Run& a, const Run& b) {
        return timeOf(a) != timeOf(b) ? timeOf(a) > timeOf(b) : a.id > b.id;
    });
}

void keepLatestOfEach(std::vector<Run>& runs) {
    QHash<QString, size_t> places;
    std::vector<Run> kept;
    for (Run& run : runs) {
        const size_t place = places.value(run.id, kept.size());
        places.insert(run.id, place);
        kept.resize(std::max(kept.size(), place + 1));
        kept[place] = std::move(run);
    }
    runs = std::move(kept);
}

Task<std::vector<Run>> finalRuns(Context* context, RunQuery query) {
    std::vector<StreamWalk> walks = walksFor(context->store.keys(), query);
    const QByteArray lowest = query.since ? streamIdAt(*query.since) : QByteArray("-");
    std::vector<Run> found;
    qint64 effort = 2LL * query.limit;
    for (; !walks.empty() && query.limit > 0; effort = std::min<qint64>(effort * 4, 100'000)) {
        const auto page = static_cast<int>(
            std::clamp<qint64>(std::min<qint64>(effort, 100'000) / std::ssize(walks), 1, largestHistoryPage));
        std::vector<redis::Command> commands;
        commands.reserve(walks.size());
        for (const StreamWalk& walk : walks) {
            commands.push_back(store::commandOn("XREVRANGE", walk.key,
                                                {walk.highest, lowest, "COUNT", QByteArray::number(page)}));
        }
        const store::Replies pages = co_await store::pipeline(&context->store.redis(), std::move(commands));
        for (size_t index = 0; index < walks.size(); ++index) {
            advance(walks[index], pages[index], page, query, found);
        }
        sortNewestFirst(found);
        found.resize(std::min<size_t>(found.size(), query.limit));
        const Instant enough = std::ssize(found) == query.limit ? timeOf(found.back()) : Instant::min();
        std::erase_if(walks,
                      [enough](const StreamWalk& walk) { return walk.ended || walk.reached < enough; });
    }
    co_return found;
}

Task<std::vector<Run>> finalRunsAround(Context* context, QString job, Instant time, int eachSide) {
    const QByteArray count = QByteArray::number(eachSide);
    std::vector<redis::Command> commands;
    for (const QByteArray& key :
         QByteArrayList{context->store.keys().runs(job), context->store.keys().problems(job)}) {
        commands.push_back(store::commandOn("XREVRANGE", key, {streamIdAt(time), "-", "COUNT", count}));
        commands.push_back(store::commandOn("XRANGE", key, {streamIdAt(time + 1ms), "+", "COUNT", count}));
    }
    const store::Replies pages = co_await store::pipeline(&context->store.redis(), std::move(commands));
    std::vector<Run> runs;
    for (const redis::Reply& page : pages) {
        for (const store::StreamEntry& entry : store::entriesOf(page)) {
            if (auto run = runIn(entry)) {
                runs.push_back(std::move(*run));
            }
        }
    }
    co_return runs;
}

} // namespace solocron::client
