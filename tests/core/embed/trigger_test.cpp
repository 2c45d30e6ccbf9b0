#include "core/embed/helpers.h"

#include <mutex>
#include <set>

namespace solocron::test {

class TriggerTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void runsFromManyThreadsEachStartOnceAndNeverEarly() {
        Cluster cluster("");
        std::mutex mutex;
        std::multiset<std::string> started;
        const auto note = [&](const RunContext& run) {
            const bool isRight =
                run.key() == "order-" + run.params().at("order") && wallClock() >= run.scheduledAt();
            const std::scoped_lock lock(mutex);
            started.insert(isRight ? run.key() : "wrong");
        };
        Node a(optionsFor(cluster, "a"));
        Node b(optionsFor(cluster, "b"));
        for (Node* node : {&a, &b}) {
            node->add("remind", "", "overlap = 'allow'\nparams.order.pattern = '[0-9]+'", note);
            startAndWait(*node);
        }

        Node application(optionsFor(cluster, "never-started"));
        std::vector<TriggerOptions> runs;
        std::multiset<std::string> expected;
        for (int order = 0; order < 900; ++order) {
            const std::string number = std::to_string(order);
            runs.push_back(
                {.params = {{"order", number}}, .in = Duration(order % 300), .key = "order-" + number});
            expected.insert(runs.back().key);
        }
        {
            std::vector<std::jthread> threads;
            for (size_t first = 0; first < 200; first += 50) {
                threads.emplace_back([&, first] {
                    for (size_t index = first; index < first + 50; ++index) {
                        application.trigger("remind", runs[index]);
                    }
                });
            }
            QCOMPARE(application.triggerMany("remind", {runs.begin() + 200, runs.end()}).size(), 700);
        }
        const QByteArray keyed = cluster.store().keys().keyed("remind");
        EVENTUALLY(cluster.redis().call({"EXISTS", keyed}).number() == 0);
        const std::scoped_lock lock(mutex);
        QVERIFY(started == expected);
        const QByteArray receipts = cluster.store().keys().receipt("*");
        QVERIFY(cluster.redis().call({"KEYS", receipts}).items.size() < 12);
    }

    void aKeyAnswersForItsRunAndBadInputQueuesNothing() {
        Cluster cluster("");
        Node node(optionsFor(cluster));
        node.add("remind", "", "params.order = {}",
                 [](const RunContext& run) { waitForStop(run.stopToken()); });
        const auto refusal = [&](const std::vector<TriggerOptions>& runs) {
            return messageOf<std::invalid_argument>([&] { node.triggerMany("remind", runs); });
        };
        const TriggerOptions later{.params = {{"order", "1"}}, .in = 2h, .key = "later"};
        VERIFY_CONTAINS(refusal({later}), "no job");
        startAndWait(node);
        VERIFY_CONTAINS(refusal({later, {}}), "needs a value");
        QVERIFY(!node.cancel("remind", "later"));

        const TriggeredRun first = node.trigger("remind", later);
        const TriggeredRun second = node.trigger("remind", later);
        QVERIFY(first.isNew && !second.isNew && first.id == second.id &&
                first.scheduledAt == second.scheduledAt);
        QVERIFY(node.cancel("remind", "later"));

        node.trigger("remind", {.params = {{"order", "2"}}, .key = "now"});
        cluster.awaitRunning("remind");
        QVERIFY(node.cancel("remind", "now"));
        cluster.awaitRecords("remind", Outcome::Cancelled, 2);
        VERIFY_CONTAINS(messageOf<std::invalid_argument>([&] { node.cancel("other", "now"); }), "no job");
    }
};

SOLOCRON_TEST(TriggerTest)

} // namespace solocron::test

#include "trigger_test.moc"
