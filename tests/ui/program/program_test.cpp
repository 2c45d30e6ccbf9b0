#include "support/main/paths.h"
#include "ui/support/driving.h"

#include <QProcess>
#include <QTemporaryDir>

#include <csignal>

namespace solocron::desktop {

using namespace test;

class ProgramTest : public QObject {
    Q_OBJECT

    std::optional<QTemporaryDir> temporary_;
    std::optional<QProcess> program_;
    QString printed_;

    void start(const QStringList& arguments, bool withDisplay = false) {
        auto environment = QProcessEnvironment::systemEnvironment();
        environment.insert("TMPDIR", temporary_->path());
        if (!withDisplay) {
            environment.remove("QT_QPA_PLATFORM");
        }
        printed_.clear();
        program_.emplace().setProcessEnvironment(environment);
        program_->setProcessChannelMode(QProcess::MergedChannels);
        program_->start(programPath("solocron-desktop"), arguments);
    }

    const QString& printed() { return printed_ += QString::fromUtf8(program_->readAll()); }
    int finish() {
        return program_->waitForFinished(patienceMs) && program_->exitStatus() == QProcess::NormalExit
                   ? program_->exitCode()
                   : -1;
    }

    /// The processes that the program has started.
    QStringList children() const {
        return fileText(QString("/proc/%1/task/%1/children").arg(program_->processId()))
            .split(' ', Qt::SkipEmptyParts);
    }

    static bool anyAlive(const QStringList& pids) {
        return std::ranges::any_of(
            pids, [](const QString& pid) { return !fileText("/proc/" + pid + "/cmdline").isEmpty(); });
    }

private Q_SLOTS:
    void initTestCase() { isolateFromDesktop(); }
    void init() { temporary_.emplace(); }
    void cleanup() { program_.reset(); }

    void itAnswersWithNoDisplay_data() {
        QTest::addColumn<QString>("arguments");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("answer");
        QTest::newRow("help") << "--help" << 0 << "--read-only";
        QTest::newRow("version") << "--version" << 0 << "solocron-desktop " SOLOCRON_VERSION;
        QTest::newRow("no display") << "" << 1 << "there is no display";
        QTest::newRow("unknown option") << "--colour" << 2 << "--colour";
        QTest::newRow("wrong URL") << "--redis http://user:pw@host" << 2 << "redis://";
        QTest::newRow("wrong namespace") << "--redis local --namespace a{b" << 2 << "namespace";
        QTest::newRow("missing jobs") << "--jobs /no/such/jobs.toml" << 2 << "/no/such/jobs.toml";
        QTest::newRow("unknown connection")
            << "--connection Staging" << 2 << "no saved connection is named \"Staging\"";
        QTest::newRow("two addresses") << "--connection a --redis local" << 2 << "--connection";
        QTest::newRow("jobs twice") << "--connection a b --jobs x" << 2 << "one cluster";
        QTest::newRow("demo elsewhere") << "--demo --redis local" << 2 << "--demo";
    }

    void itAnswersWithNoDisplay() {
        QFETCH(QString, arguments);
        QFETCH(QString, answer);
        start(arguments.split(' ', Qt::SkipEmptyParts));
        QTEST(finish(), "status");
        QVERIFY2(printed().contains(answer), qPrintable(printed()));
        QVERIFY2(program_->exitCode() == 0 || printed().count('\n') == 1, qPrintable(printed()));
    }

    void withNoDisplayTheDemoPrintsItsRuns() {
        start({"--demo"});
        EVENTUALLY(printed().contains(QRegularExpression("send-emails +\\S+ +succeeded")));
        EVENTUALLY(printed().contains(QRegularExpression("import-sales +\\S+ +failed")));
        EVENTUALLY(printed().contains(QRegularExpression("train-model +batch-1 +lost")));
        QVERIFY(printed().contains(QRegularExpression("sync-crm .* skipped")));
        program_->terminate();
        QCOMPARE(finish(), 0);
    }

    void theDemoEndsWithTheProgram_data() {
        QTest::addColumn<int>("number");
        QTest::newRow("SIGINT") << SIGINT;
        QTest::newRow("SIGTERM") << SIGTERM;
        QTest::newRow("SIGKILL") << SIGKILL;
    }

    void theDemoEndsWithTheProgram() {
        QFETCH(int, number);
        start({"--demo"}, true);
        EVENTUALLY(children().size() == 5);
        const QStringList started = children();
        const auto hasGuard = [](const QString& pid) {
            return !fileText(QString("/proc/%1/task/%1/children").arg(pid)).isEmpty();
        };
        EVENTUALLY(std::ranges::count_if(started, hasGuard) >= 4);
        kill(pid_t(program_->processId()), number);
        QCOMPARE(finish(), number == SIGKILL ? -1 : 0);
        EVENTUALLY(!anyAlive(started));
        QVERIFY(number == SIGKILL || QDir(temporary_->path()).isEmpty());
    }
};

SOLOCRON_TEST(ProgramTest)

} // namespace solocron::desktop

#include "program_test.moc"
