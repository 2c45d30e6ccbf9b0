#include "core/store/rig.h"
#include "node/dispatch/catch_up.h"

#include <QRandomGenerator>

namespace solocron::test {

/// The short way for plain jobs (lib/plain.lua and node/succeed.lua) does just what the full way does. Two
/// namespaces get the same random calls, and one is never told that a job may be plain.
class PlainTest : public QObject {
    Q_OBJECT

    class World : public Rig {
    public:
        World(quint32 seed, bool hasShortWay)
            : random_(seed), hasShortWay_(hasShortWay), nodes_{&add("a", jobsOf(0)), &add("b", jobsOf(0))} {}

        void step() {
            const int node = random_.bounded(2);
            const int dice = random_.bounded(100);
            if (dice < 75) {
                advance(random_.bounded(50) == 0 ? 70s : Duration(random_.bounded(1200)));
                claim(node);
                // Most runs end at once, and the others meet whatever comes next.
                finishSome(dice < 60 ? node : 1 - node);
            } else if (dice < 90) {
                nodes_[node]->beat();
                for (const JobPtr& job : nodes_[node]->jobs) {
                    hold(node, nodes_[node]->take(job->name));
                }
            } else {
                refusalOf([&] { disturb(node); });
            }
        }

        /// With the nodes' names for their random holders.
        QStringList comparableState() {
            QStringList lines = state();
            lines.removeIf([](const QString& line) {
                return line.startsWith("meta ") && !line.startsWith("meta output_bytes ");
            });
            for (const Caller* node : nodes_) {
                lines.replaceInStrings(node->session.holder(), node->session.name());
            }
            lines.sort();
            return lines;
        }

        int shortStarts = 0;

    private:
        std::vector<JobPtr> jobsOf(int version) const {
            const QStringList changes{"",
                                      "shards = 2",
                                      "overlap = 'allow'",
                                      "keep_runs = 2",
                                      "keep_runs = 1\nnotify.url = 'http://a'",
                                      "max_late = '1s'"};
            std::vector<JobPtr> jobs{
                defined("one", changes.value(version), "@every 1s"),
                defined(
                    "two",
                    "lease = '3s'\nretries = 1\noverlap = 'queue'\nkeep_runs = 3\nnotify.url = 'http://a'",
                    "@every 2s"),
                defined(
                    "three",
                    "catch_up = 'all'\noverlap = 'replace'\nnotify.url = 'http://a'\noverdue_after = '1m'",
                    "@every 3s")};
            if (version == changes.size()) {
                jobs.push_back(defined("next", "after = ['one']"));
            }
            for (JobPtr& job : jobs) {
                auto copy = std::make_shared<Job>(*job);
                copy->isPlain = copy->isPlain && hasShortWay_;
                job = copy;
            }
            return jobs;
        }

        QString anyJob() { return QStringList{"one", "two", "three"}.at(random_.bounded(3)); }

        void hold(int node, const store::Verdict& verdict) {
            for (const store::Grant& grant : verdict.grants) {
                const QByteArray running = keys().running(nodes_[node]->session.holder());
                if (call({"HGET", running, grant.run.id.toLatin1()}).bytes != grant.record) {
                    throw Error("Redis has another record than " + QString::fromUtf8(grant.record));
                }
                held_[node].push_back(grant);
                shortStarts += grant.plainUntil ? 1 : 0;
            }
        }

        void claim(int node) {
            std::vector<store::Claim> claims;
            for (const JobPtr& job : nodes_[node]->jobs) {
                if (const store::Cursor at = cursor(job->name)) {
                    // Some are early, and some are for a firing that has been claimed.
                    const Instant seen = random_.bounded(12) == 0 ? *job->schedule.previous(*at - 1ms) : *at;
                    std::ranges::copy(node::claimsFor(job, seen, std::max(seen, now())),
                                      std::back_inserter(claims));
                }
            }
            const int freeSlots = random_.bounded(10) == 0 ? random_.bounded(2) : 10;
            for (const store::Verdict& verdict : nodes_[node]->claim(claims, freeSlots)) {
                hold(node, verdict);
            }
        }

        void finishSome(int node) {
            for (const store::Grant& grant : std::exchange(held_[node], {})) {
                const int dice = random_.bounded(20);
                if (dice == 0) {
                    held_[node].push_back(grant);
                } else {
                    nodes_[node]->finish(grant, dice == 1 ? Outcome::Failed : Outcome::Succeeded,
                                         QByteArray(dice < 17 ? std::max(0, dice - 8) : dice * 45, 'x'));
                }
            }
        }

        void disturb(int node) {
            const QString job = random_.bounded(4) == 0 ? QString(store::allJobs) : anyJob();
            const int dice = random_.bounded(5);
            if (dice == 0) {
                blockOn(operations.pause({job}, Duration(1 + random_.bounded(2500)), "", true));
            } else if (dice == 1) {
                trigger(job);
            } else if (dice == 2) {
                blockOn(operations.cancel(job, {}));
            } else if (dice == 3) {
                nodes_[node]->beat();
                backfill(job, 1);
            } else {
                const std::vector<JobPtr> jobs = jobsOf(random_.bounded(2) == 0 ? 0 : random_.bounded(7));
                nodes_[0]->load(jobs);
                nodes_[1]->load(jobs);
                nodes_[0]->load(jobs);
            }
        }

        QRandomGenerator random_;
        bool hasShortWay_;
        std::array<Caller*, 2> nodes_;
        std::array<std::vector<store::Grant>, 2> held_;
    };

private Q_SLOTS:
    void bothWaysLeaveTheSameState() {
        int shortStarts = 0;
        for (quint32 seed = 1; seed <= 10; ++seed) {
            World quick(seed, true);
            World full(seed, false);
            for (int step = 0; step < 80; ++step) {
                quick.step();
                full.step();
                const QString differing = differences(full.comparableState(), quick.comparableState());
                QVERIFY2(differing.isEmpty(),
                         qPrintable(QString("seed %1, step %2\n").arg(seed).arg(step) + differing));
            }
            QCOMPARE(full.shortStarts, 0);
            shortStarts += quick.shortStarts;
        }
        QVERIFY2(shortStarts > 100, QByteArray::number(shortStarts));
    }
};

SOLOCRON_TEST(PlainTest)

} // namespace solocron::test

#include "plain_test.moc"
