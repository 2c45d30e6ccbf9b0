#include "core/notify/hooks.h"

#include <QRegularExpression>

namespace solocron::test {

class PingsTest : public QObject {
    Q_OBJECT

    /// The requests, with each distinct `rid` as a letter.
    static QString pingsAt(const HttpServer& hook) {
        static const QRegularExpression rid("rid=[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$");
        QStringList rids;
        QStringList pings;
        for (const HttpServer::Request& request : hook.requests()) {
            QString target = request.target;
            const QString id = rid.match(target).captured();
            rids += id;
            rids.removeDuplicates();
            pings += target.replace(rid, QChar(char('A' + rids.indexOf(id))));
        }
        return pings.join(' ');
    }

private Q_SLOTS:
    void aFiringHasOneStartAndOneVerdict_data() {
        QTest::addColumn<QString>("keys");
        QTest::addColumn<size_t>("parts");
        QTest::addRow("one part") << "" << size_t(1);
        QTest::addRow("shards") << "shards = 3" << size_t(3);
        QTest::addRow("every node") << "run_on = 'all'" << size_t(2);
    }

    /// Each part's first attempt fails. At first, one part's second does too, and the others succeed after
    /// it.
    void aFiringHasOneStartAndOneVerdict() {
        QFETCH(QString, keys);
        QFETCH(size_t, parts);
        HttpServer hook;
        Cluster cluster(
            job("work", keys + "\nretries = 1\nretry_delay = '10ms'\nping = '${HOOK}/${SOLOCRON_JOB}?a=1'",
                "[ $SOLOCRON_ATTEMPT = 2 ] && ! mkdir $DIR/unlucky && sleep 0.2"));
        cluster.startNodes(2, withHook(hook));
        cluster.trigger("work");
        cluster.awaitRecords("work", Outcome::Failed, parts + 1);
        cluster.awaitRecords("work", Outcome::Succeeded, parts - 1);
        EVENTUALLY(hook.requests().size() >= 2);
        cluster.trigger("work");
        cluster.awaitRecords("work", Outcome::Succeeded, 2 * parts - 1);
        EVENTUALLY(hook.requests().size() >= 4);
        cluster.stopNodes();
        QCOMPARE(pingsAt(hook), "/work/start?a=1&A /work/fail?a=1&A /work/start?a=1&B /work?a=1&B");
    }
};

SOLOCRON_TEST(PingsTest)

} // namespace solocron::test

#include "pings_test.moc"
