#include "client/lookup/definitions.h"
#include "core/lookup/looked_at.h"
#include "job/files/job_file.h"

namespace solocron::test {

class DefinitionsTest : public QObject {
    Q_OBJECT

    static JobPtr notifying(const QString& secret, const QString& keys = {}) {
        return defined("job", QString("notify = [{ url = 'http://x.test/%1' }]\n").arg(secret) + keys);
    }

    static std::vector<client::Definition> historyOf(LookedAt& rig) {
        return blockOn(rig.console.definitions("job"));
    }

    static QString changedKeys(const client::Definition& definition) {
        QStringList keys;
        std::ranges::transform(*definition.changes, std::back_inserter(keys), &client::KeyChange::key);
        return keys.join(' ') + (definition.hasHiddenChange == true ? " +hidden" : "");
    }

private Q_SLOTS:
    void eachChangeHasItsTimeNodeAndKeysButNoSecret() {
        LookedAt rig;
        const Instant began = rig.now();
        Caller& a = rig.add("a", {notifying("sesame1", "retries = 1\nlock = { key = 'k', db = 1 }")});
        rig.advance(1s);
        a.load({notifying("sesame1", "timeout = '1m'\nlock = { key = 'k', db = 2 }")});
        rig.advance(1s);
        Caller& b = rig.add("b", {notifying("sesame2", "timeout = '1m'\nlock = { key = 'k', db = 2 }")});
        b.load({notifying("sesame3", "timeout = '2m'\nlock = { key = 'k', db = 2 }")});

        const std::vector<client::Definition> history = historyOf(rig);
        QCOMPARE(history.size(), 4U);
        QCOMPARE(changedKeys(history[0]), "timeout +hidden");
        QCOMPARE(changedKeys(history[1]), " +hidden");
        QCOMPARE(changedKeys(history[2]), "lock.db retries timeout");
        QVERIFY(history[0].changes->at(0).from == "1m" && history[0].changes->at(0).to == "2m");
        QVERIFY(history[0].isInForce && !history[0].until && history[0].node == "b");
        QVERIFY(history[2].since == began + 1s && history[2].until == began + 2s && history[2].node == "a");
        QVERIFY(history[3].since == began && !history[3].changes && history[3].hasHiddenKeys == true);
        QCOMPARE(rig.state().filter("sesame"), QStringList());
    }

    void aRollbackIsAChangeAndAnOutdatedOfferOrAReturnIsNot() {
        LookedAt rig;
        Caller& a = rig.add("a", {defined("job")});
        a.load({defined("job", "retries = 1")});
        rig.add("stale", {defined("job")}).beat(store::NodeRecord::State::Stopped);
        QCOMPARE(historyOf(rig).size(), 2U);
        rig.advance(1s);
        a.load({defined("job")});
        a.load({});
        a.load({defined("job")});
        const std::vector<client::Definition> history = historyOf(rig);
        QCOMPARE(history.size(), 3U);
        QCOMPARE(history[0].digest, history[2].digest);
        QVERIFY(history[0].hasHiddenKeys == false && history[0].changes->at(0).to.isUndefined());
    }

    void aDefinitionFromAnOlderReleaseGetsNoOtherOnesOrigin() {
        LookedAt rig;
        Caller& a = rig.add("a", {defined("job")});
        const JobPtr theirs = defined("job", "retries = 1");
        rig.call({"HSET", rig.keys().job("job"), "digest", theirs->digest.toUtf8(), "definition",
                  theirs->publicJson});
        QVERIFY(!historyOf(rig).at(0).since && historyOf(rig).at(0).node.isEmpty());
        a.load({defined("job", "retries = 2")});
        const std::vector<client::Definition> history = historyOf(rig);
        QVERIFY(history.at(0).since && !history.at(0).hasHiddenChange && !history.at(1).since);
        QCOMPARE(changedKeys(history[0]), "retries");
    }

    void historyIsBoundedAndGoesWithItsJob() {
        LookedAt rig;
        Caller& a = rig.add("a", {defined("job")});
        for (int version = 1; version <= 55; ++version) {
            a.load({defined("job", QString("keep_runs = %1").arg(version))});
        }
        const std::vector<client::Definition> history = historyOf(rig);
        QCOMPARE(history.size(), 51U);
        QCOMPARE(history.back().keys["keep_runs"], 5);
        a.beat(store::NodeRecord::State::Stopped);
        blockOn(rig.operations.forget("job"));
        QVERIFY(!rig.exists(rig.keys().definitions("job")));
    }
};

SOLOCRON_TEST(DefinitionsTest)

} // namespace solocron::test

#include "definitions_test.moc"
