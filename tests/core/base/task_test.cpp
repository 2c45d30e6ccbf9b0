#include "base/alarm.h"
#include "base/error.h"
#include "base/log.h"
#include "support/main/suite.h"

namespace solocron {

class TaskTest : public QObject {
    Q_OBJECT

    static Task<int> answerLater() {
        co_await sleepFor(1ms);
        co_return 42;
    }

    static Task<> failLater() {
        co_await sleepFor(1ms);
        throw Error("broken\x1b[2J");
    }

private Q_SLOTS:
    void cleanup() { log::configure({}); }

    void blockOnGivesTheResultOrTheException() {
        QCOMPARE(blockOn(answerLater()), 42);
        QVERIFY_THROWS_EXCEPTION(Error, blockOn(failLater()));
    }

    void aSpawnedTaskLogsItsExceptionAsPlainText() {
        QString logged;
        log::configure({.sink = [&](const QString& line) { logged = line; }});
        spawn(failLater());
        EVENTUALLY(logged.endsWith("error=broken\\x1b[2J"));
    }

    void anAlarmIsNeverEarlyAndTakesAnyLength() {
        std::optional<BootTime> rang;
        bool monthlyRang = false;
        Alarm soon([&] { rang = BootClock::now(); });
        Alarm monthly([&] { monthlyRang = true; });
        monthly.set(BootClock::now() + Duration(1LL << 32) + 1ms);
        const BootTime due = BootClock::now() + 20ms;
        soon.set(due);
        soon.setNoLaterThan(due + 1h);
        EVENTUALLY(rang.has_value());
        QVERIFY(*rang >= due);
        QVERIFY(!monthlyRang);
    }
};

SOLOCRON_TEST(TaskTest)

} // namespace solocron

#include "task_test.moc"
