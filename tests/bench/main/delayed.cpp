#include "bench/main/meter.h"
#include "bench/main/modes.h"
#include "bench/main/starts.h"
#include "store/keys.h"

#include <cmath>

namespace solocron::bench {
namespace {

/// The same in tests/bench/peers/bullmq/delayed.js.
constexpr int runsInBatch = 1000;
constexpr Duration shortDelay = 100ms;
constexpr Duration longDelay = 24h;

constexpr auto remindJob = "remind0";

JobGroup remindGroup() {
    return {"remind", 1, "", "overlap = 'allow'\nparams.order.pattern = '[0-9]+'"};
}

void queueReminders(const Testbed& testbed, int count, Duration delay, int batch) {
    const QStringList arguments{testbed.url(),
                                testbed.space(),
                                remindJob,
                                QString::number(count),
                                QString::number(delay.count()),
                                QString::number(batch)};
    Child("solocron-bench-queuer", arguments, testbed.path("queuer.log")).finish();
}

Window windowAfter(int warmup, int seconds) {
    const auto begin = qint64(std::ceil(now() + warmup + 0.3));
    return {begin, begin + seconds};
}

qint64 usedMemory(const Testbed& testbed) {
    const QByteArray info = testbed.servers().front()->call({"INFO", "memory"}).bytes;
    const QByteArray label = "used_memory:";
    return std::strtoll(info.constData() + info.indexOf(label) + label.size(), nullptr, 10);
}

/// In milliseconds; null if none took one.
QJsonValue longestScriptDuring(Testbed& testbed, const std::function<void()>& work) {
    testbed.servers().front()->call({"SLOWLOG", "RESET"});
    testbed.servers().front()->call({"CONFIG", "SET", "slowlog-max-len", "1000000"});
    testbed.servers().front()->call({"CONFIG", "SET", "slowlog-log-slower-than", "1000"});
    work();
    qint64 longest = 0;
    const redis::Reply log = testbed.servers().front()->call({"SLOWLOG", "GET", "1000000"});
    for (const redis::Reply& entry : log.items) {
        longest =
            entry[3][0].bytes.toUpper().startsWith("EVAL") ? std::max(longest, entry[2].number()) : longest;
    }
    testbed.servers().front()->call({"SLOWLOG", "RESET"});
    return longest == 0 ? QJsonValue() : double(longest) / 1000;
}

/// From the first trigger until every run has its record, with the nodes taking them meanwhile.
QJsonObject queueAndRun(const Plan& plan, int count, int batch) {
    Testbed testbed;
    testbed.startEmbeddedNodes(plan.nodes, testbed.space(), {remindGroup()});
    testbed.awaitReady();
    const QByteArray keys = store::Keys(testbed.space()).keyed(remindJob);
    double queueing = 0;
    double whole = 0;
    const QJsonValue longest = longestScriptDuring(testbed, [&] {
        const double began = now();
        queueReminders(testbed, count, shortDelay, batch);
        queueing = now() - began;
        waitFor("the runs to end",
                [&] { return testbed.servers().front()->call({"EXISTS", keys}).number() == 0; });
        whole = now() - began;
    });
    testbed.stopNodes();
    qint64 starts = 0;
    for (const QString& file : testbed.startFiles(testbed.space(), remindGroup())) {
        forEachStart(file, [&starts](const StartRecord&) { ++starts; });
    }
    return {{"runs", count},
            {"starts", starts},
            {"queued_per_s", qRound(count / queueing)},
            {"queued_and_run_per_s", qRound(count / whole)},
            {"longest_script_ms", longest}};
}

/// What waiting runs cost an idle cluster, and what it takes to add them and to delete their job.
QJsonObject idleBesideWaiting(const Plan& plan) {
    Testbed testbed;
    testbed.startEmbeddedNodes(plan.nodes, testbed.space(), {{"j", plan.jobs, dailyIn(12)}, remindGroup()});
    testbed.awaitReady();
    QJsonObject result{
        {"idle_with_none", Meter(testbed).measure(windowAfter(plan.warmup, plan.seconds)).fields}};

    const qint64 before = usedMemory(testbed);
    result["longest_script_adding_ms"] =
        longestScriptDuring(testbed, [&] { queueReminders(testbed, plan.waiting, longDelay, runsInBatch); });
    result["idle_with_waiting"] = Meter(testbed).measure(windowAfter(plan.warmup, plan.seconds)).fields;
    testbed.servers().front()->call({"SLOWLOG", "RESET"});
    result["bytes_per_waiting_run"] = qRound(double(usedMemory(testbed) - before) / plan.waiting);

    testbed.stopNodes();
    result["longest_script_removing_ms"] =
        longestScriptDuring(testbed, [&] { testbed.solocron({"forget", remindJob}); });
    return result;
}

/// Windows with and without the runs take turns, so that a drift in the machine's speed affects both.
QJsonObject scheduledBesideWaiting(const Plan& plan) {
    const JobGroup scheduled{"j", plan.jobs, everySecond};
    Testbed testbed;
    testbed.startEmbeddedNodes(plan.nodes, testbed.space(), {scheduled, remindGroup()});
    testbed.awaitReady();
    std::vector<std::pair<const char*, Window>> windows;
    const auto measure = [&](const char* field) {
        windows.emplace_back(field, windowAfter(plan.warmup, plan.seconds));
        sleepUntil(double(windows.back().second.end));
    };
    measure("late_ms_with_none");
    queueReminders(testbed, plan.waiting, longDelay, runsInBatch);
    measure("late_ms_with_waiting");
    QJsonObject result{{"longest_script_cancelling_ms",
                        longestScriptDuring(testbed, [&] { testbed.solocron({"cancel", remindJob}); })}};
    measure("late_ms_with_none_again");
    testbed.stopNodes();
    for (const auto& [field, window] : windows) {
        Tally tally{window, now()};
        tally.read(testbed.startFiles(testbed.space(), scheduled), plan.jobs);
        result[field] = tally.lateness.toJson();
    }
    return result;
}

} // namespace

QJsonObject delayed(const Plan& plan) {
    QJsonObject result{{"waiting", plan.waiting}};
    if (plan.waiting > 0) {
        merge(result, idleBesideWaiting(plan));
        merge(result, scheduledBesideWaiting(plan));
    }
    result["in_batches"] = queueAndRun(plan, plan.runs, runsInBatch);
    result["one_by_one"] = queueAndRun(plan, std::max(1, plan.runs / 5), 1);
    return result;
}

} // namespace solocron::bench
