#include "core/embed/helpers.h"
#include "support/servers/fault_proxy.h"

#include <atomic>

namespace solocron::test {

class LockTest : public QObject {
    Q_OBJECT

    static qint64 msLeft(const RedisServer& server, int database = 0) {
        return server.call({"PTTL", "k"}, database).number();
    }

private Q_SLOTS:
    void itExcludesOthersUntilItsScopeEnds() {
        const RedisServer server;
        Node node(server.url().toStdString());
        const LockOptions options{.key = "k", .value = "mine", .db = 2};
        {
            const auto lock = node.tryLock(options);
            QVERIFY(lock);
            QVERIFY(!node.tryLock(options));
            QVERIFY(server.call({"GET", "k"}, 2).bytes.startsWith("mine@solocron/"));
            QCOMPARE(server.call({"SETNX", "k", "1"}, 2).number(), 0);
        }
        QCOMPARE(server.call({"SETNX", "k", "1"}, 2).number(), 1);
        QVERIFY(!node.tryLock(options));
        QCOMPARE(server.call({"GET", "k"}, 2).bytes, "1");
    }

    void ofManyThreadsOneWins() {
        const RedisServer server;
        Node node(server.url().toStdString());
        std::array<std::optional<Lock>, 12> locks;
        std::vector<std::jthread> threads;
        threads.reserve(locks.size());
        for (auto& lock : locks) {
            threads.emplace_back([&] { lock = node.tryLock({.key = "k"}); });
        }
        threads.clear();
        QCOMPARE(std::ranges::count_if(locks, &std::optional<Lock>::has_value), 1);
    }

    void theKeyStaysForItsHold() {
        const RedisServer server;
        QVERIFY(Node(server.url().toStdString()).tryLock({.key = "k", .hold = 1h}));
        QVERIFY(msLeft(server) > Duration(50min).count());
    }

    void itIsRenewedEvenWhenItsNodeIsGone() {
        const RedisServer server;
        const auto lock = Node(server.url().toStdString()).tryLock({.key = "k", .ttl = 8s});
        server.call({"PERSIST", "k"});
        EVENTUALLY(msLeft(server) > 0);
        QVERIFY(!lock.value().stopToken().stop_requested());
    }

    void aKeyThatAnotherHasTakenIsLostAndLeftAlone() {
        const RedisServer server;
        auto lock = Node(server.url().toStdString()).tryLock({.key = "k", .ttl = 4s});
        server.call({"SET", "k", "theirs"});
        waitForStop(lock.value().stopToken());
        lock.reset();
        QCOMPARE(server.call({"GET", "k"}).bytes, "theirs");
        QCOMPARE(msLeft(server), -1);
    }

    void anOutageLosesALockAndIsNeverBusy() {
        const RedisServer server({.tcp = true});
        FaultProxy proxy(server.port());
        Node node(proxy.url().toStdString());
        const auto lock = node.tryLock({.key = "k", .ttl = 3s});
        proxy.cut();
        QVERIFY_THROWS_EXCEPTION(std::runtime_error, (void)node.tryLock({.key = "k"}));
        waitForStop(lock.value().stopToken());
    }

    void aLostReplyStillGivesTheLock() {
        const RedisServer server({.tcp = true});
        FaultProxy proxy(server.port());
        Node node(proxy.url().toStdString());
        QVERIFY(node.tryLock({.key = "loads the script"}));
        proxy.dropReplyTo("take", true);
        QVERIFY(node.tryLock({.key = "k"}));
        QCOMPARE(proxy.droppedReplies(), 1);
    }

    void aJobAndAScopedLockExcludeEachOther() {
        Cluster cluster("");
        Node node(optionsFor(cluster));
        std::atomic<bool> wasBusy = false;
        node.add("guarded", "", R"(lock = { key = "k", db = 2 })",
                 [&] { wasBusy = !node.tryLock({.key = "k", .db = 2}); });
        startAndWait(node);
        auto lock = node.tryLock({.key = "k", .db = 2});
        cluster.trigger("guarded");
        cluster.awaitRecords("guarded", Outcome::Skipped);
        lock.reset();
        cluster.trigger("guarded");
        cluster.awaitRecords("guarded", Outcome::Succeeded);
        QVERIFY(wasBusy);
    }

    void badOptionsAreNamed() {
        const RedisServer server;
        Node node(server.url().toStdString());
        const auto refusal = [&](const LockOptions& options) {
            return messageOf<std::invalid_argument>([&] { (void)node.tryLock(options); });
        };
        VERIFY_CONTAINS(refusal({}), "key");
        VERIFY_CONTAINS(refusal({.key = "k", .db = -1}), "db");
        VERIFY_CONTAINS(refusal({.key = "k", .ttl = 0s}), "ttl");
        VERIFY_CONTAINS(refusal({.key = "k", .hold = -1s}), "hold");
    }
};

SOLOCRON_TEST(LockTest)

} // namespace solocron::test

#include "lock_test.moc"
