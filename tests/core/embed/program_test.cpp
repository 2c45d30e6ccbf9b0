#include "core/embed/helpers.h"

#include <QProcess>

namespace solocron::test {
namespace {

/// A program that embeds a node, with its output and its errors in one text.
class Program {
public:
    Program(const QString& name, const QStringList& arguments) {
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("LC_ALL", "C.UTF-8");
        process.setProcessEnvironment(environment);
        process.setProcessChannelMode(QProcess::MergedChannels);
        process.start(QCoreApplication::applicationDirPath() + '/' + name, arguments);
    }

    ~Program() {
        if (QTest::currentTestFailed() || std::uncaught_exceptions() > 0) {
            qInfo("%s", output_.constData());
        }
    }

    Q_DISABLE_COPY_MOVE(Program)

    /// Waits for the text to be printed after what was last waited for.
    void expect(const QByteArray& text) {
        await("the output " + text, [&] { return (output_ += process.readAll()).indexOf(text, seen_) >= 0; });
        seen_ = output_.indexOf(text, seen_) + text.size();
    }

    /// All that it printed, less its ticks.
    QByteArray finish() {
        process.closeWriteChannel();
        process.waitForFinished(patienceMs);
        return output_.append(process.readAll()).replace("tick\n", "");
    }

    QProcess process;

private:
    QByteArray output_;
    qsizetype seen_ = 0;
};

} // namespace

class ProgramTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void theExampleRunsItsJobAndStops() {
        Cluster cluster("");
        Program example("solocron-example", {cluster.url(), "a"});
        example.expect("ran method-one");
        example.process.terminate();
        QVERIFY(example.process.waitForFinished(patienceMs));
        QVERIFY(example.process.exitStatus() == QProcess::NormalExit && example.process.exitCode() == 0);
        QCOMPARE(cluster.output(cluster.records("method-one", Outcome::Succeeded).at(0).id),
                 "hello from a\n");
    }

    void withNoApplicationItIsQuietAndChangesNothing() {
        const RedisServer server({.tls = true});
        const redis::Settings tls = server.settings();
        const QString url = "rediss://localhost:" + QString::number(server.port());
        Program host("test-embed-host", {"plain", url, tls.tlsCa, tls.tlsCert, tls.tlsKey});
        host.expect("tick");
        QCOMPARE(host.finish(), "signals are as they were\nlocale C\n");
    }

    void aBrokenLinkDoesNotKillTheProgram() {
        const RedisServer server;
        Program host("test-embed-host", {"broken-pipe", server.url()});
        host.expect("raised");
        host.expect("tick");
        VERIFY_CONTAINS(host.finish(), "signals are as they were");
    }

    void anApplicationMayComeAndGoLater() {
        const RedisServer server;
        Program host("test-embed-host", {"application-later", server.url()});
        host.expect("the application is gone");
        host.expect("tick");
        QVERIFY(host.finish().startsWith("the application is gone\nsignals are as they were"));
    }

    void theGuardFreesTheLeasesOfAKilledProgram() {
        Cluster cluster("");
        Program host("test-embed-host", {"plain", cluster.url()});
        host.expect("tick");
        cluster.trigger("hang");
        host.expect("hanging");
        host.process.kill();
        QCOMPARE(cluster.awaitRecords("hang", Outcome::Lost).size(), 1);
    }
};

SOLOCRON_TEST(ProgramTest)

} // namespace solocron::test

#include "program_test.moc"
