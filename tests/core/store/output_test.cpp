#include "core/store/rig.h"
#include "store/reading/stored_output.h"

#include <QRandomGenerator>

namespace solocron::test {

/// node/output.lua, and the output in node/finish.lua
class OutputTest : public QObject {
    Q_OBJECT

    struct Printing : Rig {
        Printing() {
            setTime(first);
            grant = a.start("job", first);
        }

        store::StoredOutput stored() { return blockOn(store::readOutput(&store, grant.run)); }

        void end(qint64 printed, const store::OutputPieces& pieces = {}) {
            store::FinishRequest request(series.next());
            request.add(*a.job("job"), grant.run.id,
                        {grant.record, Outcome::Succeeded, {}, 0, now(), printed}, pieces);
            blockOn(request.send(&a.session));
        }

        Caller& a = add("a", {defined("job")});
        store::RequestSeries series{a.session, "finish"};
        store::Grant grant;
    };

private Q_SLOTS:
    void anyPiecesResentOrWithGapsGiveTheBytesThatWereKept_data() {
        QTest::addColumn<int>("seed");
        for (int seed = 1; seed <= 4; ++seed) {
            QTest::addRow("%d", seed) << seed;
        }
    }

    void anyPiecesResentOrWithGapsGiveTheBytesThatWereKept() {
        QFETCH(int, seed);
        QRandomGenerator random(seed);
        QByteArray printed(4'000'000, 0);
        std::ranges::generate(printed, [&] { return char(random.bounded(256)); });
        const qint64 half = seed * 50'000;
        Printing rig;
        qint64 sent = 0;
        qint64 tailFrom = half;
        for (int step = 0; step < 40; ++step) {
            const bool isHead = sent < half;
            const qint64 length = 1 + random.bounded(step % 2 == 0 ? 100 : 70'000);
            const qint64 gap = !isHead && random.bounded(8) == 0 ? 1 + random.bounded(5000) : 0;
            const qint64 end = isHead ? std::min(sent + length, half) : sent + gap + length;
            tailFrom = isHead ? tailFrom : std::max({tailFrom, end - half, gap > 0 ? sent + gap : 0});
            const qint64 overlap = gap > 0 ? 0 : random.bounded(3);
            const qint64 from = std::max(sent + gap - overlap, isHead ? 0 : tailFrom);
            const store::OutputPieces pieces{
                {from, printed.mid(from, end - from), isHead ? std::nullopt : std::optional(tailFrom)}};
            for (int times = 1 + random.bounded(2); times > 0; --times) {
                QVERIFY(rig.a.print(rig.grant, pieces));
            }
            sent = end;
            const store::StoredOutput stored = rig.stored();
            QVERIFY(stored.head == printed.first(std::min(sent, half)));
            QCOMPARE(stored.dropped, tailFrom - half);
            QVERIFY(stored.tail == printed.mid(tailFrom, std::max<qint64>(0, sent - tailFrom)));
            // No piece is left behind.
            qint64 held = 0;
            const redis::Reply values = rig.call({"HVALS", rig.keys().output(rig.grant.run.id)});
            for (const redis::Reply& value : values.items) {
                held += value.bytes.size();
            }
            QVERIFY(held < stored.head.size() + stored.tail.size() + 50);
            QCOMPARE(rig.call({"HGET", rig.keys().meta(), "output_bytes"}).number(),
                     256 + stored.head.size() + stored.tail.size());
        }
    }

    void outputWithinTheDefaultLimitIsWhereTheLastReleaseReadsIt() {
        Printing rig;
        const QByteArray piece(8192, 'x');
        for (qint64 offset = 0; offset < 20 * 8192; offset += 8192) {
            const qint64 tailFrom = std::max<qint64>(32'768, offset + 8192 - 32'768);
            rig.a.print(rig.grant,
                        {{offset, piece, offset < 32'768 ? std::nullopt : std::optional(tailFrom)}});
        }
        const redis::Reply fields =
            rig.call({"HMGET", rig.keys().output(rig.grant.run.id), "head", "dropped", "tail"});
        QCOMPARE(fields[0].bytes.size(), 32'768);
        QCOMPARE(fields[1].number(), 12 * 8192);
        QCOMPARE(fields[2].bytes.size(), 32'768);
    }

    void theRestMayFollowTheEndAndReadersWaitForAMinute() {
        Printing rig;
        rig.end(10, {{0, "one"}});
        QCOMPARE(rig.outcomes("job"), "succeeded");
        QVERIFY(rig.stored().isArriving && rig.stored().missing == 7);
        rig.advance(1min);
        QVERIFY(!rig.stored().isArriving);
        QVERIFY(rig.a.print(rig.grant, {{3, " and "}}) && rig.stored().isArriving);
        QVERIFY(rig.a.print(rig.grant, {{8, "so"}}) && rig.a.print(rig.grant, {{10, "more"}}));
        QCOMPARE(rig.stored().head, "one and so");
        QCOMPARE(rig.stored().missing, 0);
    }

    void outputThatIsNoLongerKeptIsNotWanted() {
        Printing rig;
        rig.end(10);
        rig.a.historyLimit = 1;
        rig.a.beat();
        QVERIFY(!rig.a.print(rig.grant, {{0, "late"}}));
        QVERIFY(!rig.exists(rig.keys().output(rig.grant.run.id)));
    }
};

SOLOCRON_TEST(OutputTest)

} // namespace solocron::test

#include "output_test.moc"
