#include "job/files/job_file.h"
#include "redis/local/local.h"
#include "ui/session/job_folder.h"
#include "ui/window/desk.h"

#include <QClipboard>
#include <QScopeGuard>

namespace solocron::ui {

using namespace test;

class RunnerTest : public QObject {
    Q_OBJECT

    static void describeJob(Desk& desk, const QString& name, const QString& command,
                            const QString& schedule) {
        desk.clickAction("newJob");
        typeInto(desk.dialog(), "name", name);
        typeInto(desk.dialog(), "command", command);
        typeInto(desk.dialog(), "schedule", schedule);
    }

private Q_SLOTS:
    void init() { forgetSettings(); }

    void aNewJobRunsOnThisComputer() {
        const auto stopRedis = qScopeGuard([] { redis::stopLocal(); });
        Desk desk;
        click(desk.window, "local");
        describeJob(desk, "first", "echo \"it's\" $SOLOCRON_JOB", "61 * * * *");
        desk.awaitText("words", "61");
        desk.acceptDialog();
        desk.awaitText("notice", "61");
        QVERIFY(QDir(localJobsFolder()).isEmpty(QDir::Files | QDir::Hidden));

        typeInto(desk.dialog(), "schedule", "@every 1s");
        QCOMPARE(desk.text("words"), "Every second");
        QCOMPARE(desk.text("firings").split('\n').size(), 5);
        desk.acceptDialog();
        desk.awaitText("jobTitle", "first");
        EVENTUALLY(desk.jobCell("first", JobsModel::LastColumn).text == "Succeeded");
        QTest::keyClick(&desk.table("jobs"), Qt::Key_Return);
        desk.awaitText("output", "it's first");

        describeJob(desk, "first", "true", {});
        desk.acceptDialog();
        desk.awaitText("notice", "already a job named first");
    }

    void runningJobsHereIsRememberedUntilDisconnect() {
        const auto stopRedis = qScopeGuard([] { redis::stopLocal(); });
        const auto reopens = [](const Setup& setup) {
            Desk desk(setup);
            desk.window.launcher().reopen();
            const bool isLocal = desk.window.windowTitle() == "This computer";
            desk.window.launcher().close();
            return isLocal;
        };
        click(Desk().window, "local");
        QVERIFY(!reopens({.readOnly = true}));
        QVERIFY(reopens({}));
        QVERIFY(!reopens({}));
    }

    void aRemoteClusterGetsTomlToDeploy() {
        const RedisServer redis;
        Desk desk;
        desk.open(redis.url());
        describeJob(desk, "report", "make \"report\"", "30 2 * * *");
        desk.acceptDialog();
        const JobSet copied = parseJobs(QApplication::clipboard()->text(), "copied.toml");
        QCOMPARE(copied.jobs.at(0)->name, "report");
        QCOMPARE(copied.jobs.at(0)->command->arguments.last(), "make \"report\"");
    }

    void firingsNeverWaitForTheWindowAndThePasswordStaysOutOfSight() {
        RedisServer redis({.password = "open-sesame"});
        Cluster cluster({}, &redis);
        cluster.write("jobs.toml", QString("[jobs.spy]\nschedule = '@every 1s'\ncommand = 'cat "
                                           "/proc/$PPID/cmdline >> %1; env >> %1; echo end >> %1'")
                                       .arg(cluster.path("seen")));
        Desk desk(Setup{.jobPaths = {cluster.path("jobs.toml")}});
        desk.window.launcher().open(
            {.connection = {{.url = "unix://" + redis.socketPath(), .password = "open-sesame"}}});
        waitUntil("two runs, with no event loop here",
                  [&] { return cluster.lines("seen").count("end") >= 2; });
        QVERIFY(fileText(cluster.path("seen")).contains("--password-file"));
        QVERIFY(!fileText(cluster.path("seen")).contains("open-sesame"));
    }

    void aRunnerThatEndsSaysWhyAndStartsAgain() {
        Cluster cluster("[jobs.a]\ncomand = 'sleep 600'");
        Desk desk(cluster, {.jobPaths = {cluster.path("jobs.toml")}});
        desk.awaitText("runnerBanner", "comand");
        cluster.write("jobs.toml",
                      "[jobs.a]\ncommand = 'until [ -e " + cluster.path("gate") + " ]; do sleep 0.05; done'");
        click(desk.window, "restartRunner");
        desk.selectJob("a");
        desk.awaitText("verdict", "Everything is fine");
        QCOMPARE(desk.text("runnerBanner"), "");

        desk.clickAction("trigger");
        desk.awaitText("running", "1 running");
        QVERIFY(!desk.window.close());
        desk.awaitText("consequence", "1 run");
        desk.acceptDialog();
        QVERIFY(!desk.window.isVisible());
        cluster.write("gate", {});
    }
};

SOLOCRON_TEST(RunnerTest)

} // namespace solocron::ui

#include "runner_test.moc"
