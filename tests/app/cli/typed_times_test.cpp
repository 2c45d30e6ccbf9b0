#include "app/cli/terminal.h"

#include <QTimeZone>

namespace solocron::test {

/// `next` shows how a time was read: a schedule of every second fires one second after it.
class TypedTimesTest : public QObject {
    Q_OBJECT

    static QDateTime readAs(const QString& text, const QStringList& zone) {
        const QStringList next{programPath("solocron"), "next", "* * * * * *", "--json", "--after", text};
        const bool isOption = zone.first().startsWith('-');
        const QStringList line = QStringList{"-u", "SOLOCRON_TZ"} + (isOption ? next + zone : zone + next);
        const QString first = Invocation({}, line, "env").finish().json().first().toString();
        return QDateTime::fromString(first, Qt::ISODate).addSecs(-1);
    }

private Q_SLOTS:
    void aTimeWithNoOffsetIsLocal_data() {
        QTest::addColumn<QString>("zone");
        QTest::addColumn<QString>("utc");
        QTest::newRow("2026-12-26") << "Asia/Tokyo" << "2026-12-25T15:00:00Z";
        QTest::newRow("2026-07-01 9:30") << "America/New_York" << "2026-07-01T13:30:00Z";
        QTest::newRow(" 2026-01-01t09:30:15 ") << "America/New_York" << "2026-01-01T14:30:15Z";
        QTest::newRow("2026-01-01T09:30:00-01:00") << "Asia/Tokyo" << "2026-01-01T10:30:00Z";
        // The clocks repeat this time, and skip that day's midnight.
        QTest::newRow("2026-10-25 02:30") << "Europe/Berlin" << "2026-10-25T00:30:00Z";
        QTest::newRow("2022-09-11") << "America/Santiago" << "2022-09-11T04:00:00Z";
    }

    void aTimeWithNoOffsetIsLocal() {
        QFETCH(QString, zone);
        QFETCH(QString, utc);
        for (const QStringList& way :
             {QStringList{"TZ=" + zone}, QStringList{"TZ=UTC", "SOLOCRON_TZ=" + zone},
              QStringList{"--tz", zone}}) {
            QCOMPARE(readAs(QTest::currentDataTag(), way).toString(Qt::ISODate), utc);
        }
    }

    void lengthsCountFromNow() {
        for (const auto& [text, seconds] :
             {std::pair{"2h", -7200}, {"2H ago", -7200}, {"in 1h30m", 5400}, {"Now", 0}}) {
            const QDateTime before = QDateTime::currentDateTimeUtc().addSecs(-1);
            const QDateTime read = readAs(text, {"TZ=Asia/Tokyo"}).addSecs(-seconds);
            QVERIFY2(before <= read && read <= QDateTime::currentDateTimeUtc(), text);
        }
    }

    void daysAndTimesOfDayAreTheLastOnes() {
        const QTimeZone tokyo("Asia/Tokyo");
        for (const auto& [text, hour, daysBack] : {std::tuple{"09:00", 9, 0},
                                                   {"23:00", 23, 0},
                                                   {"today", 0, 0},
                                                   {"Yesterday", 0, 1},
                                                   {"tomorrow 00:00", 0, -1}}) {
            const QDateTime before = QDateTime::currentDateTimeUtc();
            const QDateTime read = readAs(text, {"TZ=Asia/Tokyo"}).toTimeZone(tokyo).addDays(daysBack);
            QCOMPARE(read.time(), QTime(hour, 0));
            QVERIFY2(before.addDays(-1) <= read && read <= QDateTime::currentDateTimeUtc(), text);
        }
    }
};

SOLOCRON_TEST(TypedTimesTest)

} // namespace solocron::test

#include "typed_times_test.moc"
