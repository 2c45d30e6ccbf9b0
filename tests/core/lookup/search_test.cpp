#include "client/lookup/output_search.h"
#include "core/lookup/looked_at.h"

namespace solocron::test {

class SearchTest : public QObject {
    Q_OBJECT

    static JobPtr manual(const QString& name, const QString& keys = {}) {
        return defined(name, keys, "@at 2099-01-01T00:00:00Z");
    }

    /// As "job:2:text|job:?:text".
    static QString found(LookedAt& rig, const client::OutputQuery& query) {
        const client::OutputMatches result = blockOn(rig.console.searchOutput(query));
        QStringList lines;
        for (const client::OutputMatch& match : result.matches) {
            lines += match.job + ':' + (match.line ? QString::number(*match.line) : "?") + ':' + match.text;
        }
        return lines.join('|') + (result.hasMore ? "|more" : "");
    }

private Q_SLOTS:
    void linesComeNewestRunFirstAndTheTextIsNoPattern() {
        LookedAt rig;
        Caller& a = rig.add("a", {manual("one"), manual("two")});
        rig.runOnce(a, "one", 1s, Outcome::Succeeded, "a.c a.c\r\nabc\n\n\xff A.C\nlast a.c");
        const Instant between = rig.now() + 1ms;
        const QString id = rig.runOnce(a, "two", 1s, Outcome::Failed, "\na.c\n");

        QCOMPARE(found(rig, {.text = "a.c"}), "two:2:a.c|one:1:a.c a.c|one:5:last a.c");
        QCOMPARE(found(rig, {.jobs = {"one"}, .text = " a.C", .ignoreCase = true}),
                 "one:1:a.c a.c|one:4:\uFFFD A.C|one:5:last a.c");
        QCOMPARE(found(rig, {.text = "a.c", .since = between}), "two:2:a.c");
        QCOMPARE(found(rig, {.text = "a.c", .runId = id, .limit = 1}), "two:2:a.c");
        QCOMPARE(found(rig, {.text = "a.c", .limit = 2}), "two:2:a.c|one:1:a.c a.c|more");
        QVERIFY(blockOn(rig.console.searchOutput({.text = "a.c"})).matches[0].run->outcome ==
                Outcome::Failed);
        QVERIFY(refusalOf([&] { found(rig, {.text = "a\nb"}); }).contains("one line"));
    }

    void outputThatIsStoredWithItsRecordIsSearchedWithTheRest() {
        LookedAt rig;
        Caller& a = rig.add("a", {defined("job")});
        QStringList ids;
        for (int index = 0; index < 8; ++index) {
            rig.setTime(Rig::first + index * 10s);
            const store::Grant grant = a.start("job", rig.now());
            const QByteArray line = index == 3 ? "miss" : "Hit " + QByteArray::number(index);
            a.finish(grant, Outcome::Succeeded, line + QByteArray(index == 6 ? 2000 : 1, '\n'));
            ids += grant.run.id;
        }
        QCOMPARE(rig.call({"ZCARD", rig.keys().outputs()}).number(), 1);
        QCOMPARE(found(rig, {.text = "Hit", .since = Rig::first + 50s}),
                 "job:1:Hit 7|job:1:Hit 6|job:1:Hit 5");
        QCOMPARE(found(rig, {.text = "hit", .ignoreCase = true, .limit = 1}), "job:1:Hit 7|more");
        QCOMPARE(found(rig, {.text = "Hit", .runId = ids[2]}), "job:1:Hit 2");
        const client::OutputMatches missed = blockOn(rig.console.searchOutput({.text = "miss"}));
        QCOMPARE(missed.runsSearched, 8);
        QCOMPARE(blockOn(rig.console.output(*missed.matches.at(0).run)).head, "miss\n");
    }

    void aRunningRunIsSearchedOnBothSidesOfItsGap() {
        LookedAt rig;
        Caller& a = rig.add("a", {manual("job")});
        rig.trigger("job");
        a.print(a.take("job").grants.at(0), {{0, "hit 1\nhi"}, {500, "t\nhit 2\n", 500}});
        QCOMPARE(found(rig, {.text = "hit"}), "job:1:hit 1|job:?:hit 2");
        QCOMPARE(blockOn(rig.console.searchOutput({.text = "x"})).runsWithGaps, 1);
    }

    void aLongLineIsCutAroundItsMatchAndOutputMayOutlastItsRecord() {
        LookedAt rig;
        Caller& a = rig.add("a", {manual("job", "keep_runs = 1")});
        const QByteArray filler(5000, '-');
        const QString id = rig.runOnce(a, "job", 1s, Outcome::Succeeded, filler + "hit" + filler);
        rig.runOnce(a, "job", 1s);
        const client::OutputMatch match = blockOn(rig.console.searchOutput({.text = "hit"})).matches.at(0);
        QVERIFY(match.runId == id && !match.run);
        QVERIFY(match.text.startsWith("…") && match.text.contains("hit") && match.text.endsWith("…"));
        QCOMPARE(match.text.size(), client::OutputMatch::longestText + 2);
    }
};

SOLOCRON_TEST(SearchTest)

} // namespace solocron::test

#include "search_test.moc"
