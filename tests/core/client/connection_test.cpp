#include "client/console.h"
#include "support/main/suite.h"
#include "support/servers/redis_server.h"

#include <QTemporaryDir>

namespace solocron::client {

class ConnectingTest : public QObject {
    Q_OBJECT

    using Verdict = ConnectionTest::Verdict;

    void writeConfig(const QByteArray& text) {
        QDir(home_.path()).mkpath("solocron");
        QFile file(home_.filePath("solocron/config.toml"));
        QVERIFY(file.open(QIODevice::WriteOnly));
        file.write(text);
    }

    QString faultIn(const QByteArray& text) {
        writeConfig(text);
        try {
            resolveConnection({});
        } catch (const InputError& error) {
            return error.message();
        }
        return {};
    }

    static ConnectionTest tested(const Settings& settings) { return blockOn(testConnection({settings})); }

    QTemporaryDir home_;

private Q_SLOTS:
    void init() {
        qputenv("XDG_CONFIG_HOME", home_.path().toUtf8());
        qunsetenv("SOLOCRON_REDIS_URL");
        qunsetenv("SOLOCRON_NAMESPACE");
    }

    void aFlagBeatsTheEnvironmentWhichBeatsTheFile() {
        writeConfig(
            "\xef\xbb\xbfredis = 'unix:///file'\r\nnamespace = 'billing'\r\npassword_file = 'secret'");
        const Connection fromFile = resolveConnection({});
        QCOMPARE(fromFile.redis.url, "unix:///file");
        QCOMPARE(fromFile.space, "billing");
        QCOMPARE(fromFile.redis.passwordFile, home_.filePath("solocron/secret"));

        qputenv("SOLOCRON_REDIS_URL", "unix:///environment");
        QCOMPARE(resolveConnection({}).redis.url, "unix:///environment");
        QCOMPARE(resolveConnection({{.url = "unix:///flag"}}).redis.url, "unix:///flag");
        QVERIFY2(resolveConnection({}).redis.passwordFile.isEmpty(),
                 "the password is for the file's Redis alone");
    }

    void aWrongFileIsNamedWithItsLineAndNoPassword() {
        QVERIFY(faultIn("\nredis_url = 'x'").contains("config.toml:2: unknown key \"redis_url\""));
        QVERIFY(faultIn("redis = 6379").contains("config.toml:1: redis must be a string"));
        QVERIFY(faultIn(QByteArray("\xff\xfer\0", 4)).contains("UTF-16"));
        const QString unquoted = faultIn("redis = redis://:hunter2@host");
        QVERIFY(unquoted.contains("config.toml:1:") && !unquoted.contains("hunter2"));
    }

    void aTestSaysWhatWasWrong() {
        test::RedisServer server({.password = "right"});
        QCOMPARE(tested(server.settings()).verdict, Verdict::Connected);
        QVERIFY(tested(server.settings()).access.canOperate);
        QCOMPARE(tested({.url = server.url(), .password = "wrong"}).verdict, Verdict::WrongPassword);
        QCOMPARE(tested({.url = "unix://" + server.socketPath()}).verdict, Verdict::WrongPassword);
        QCOMPARE(tested({.url = "unix://" + server.path("absent")}).verdict, Verdict::WrongAddress);
        QCOMPARE(tested({.url = "ftp://"}).verdict, Verdict::WrongSettings);
        QCOMPARE(tested({server.addUser("stranger", "s", "~other:* +@all")}).verdict, Verdict::Refused);

        const ConnectionTest viewer =
            tested({server.addUser("viewer", "v", "~* +@read +@connection +time +info")});
        QCOMPARE(viewer.verdict, Verdict::Connected);
        QVERIFY(!viewer.access.canOperate);
        QCOMPARE(server.call({"DBSIZE"}).number(), 0);
    }

    void aTestTellsACertificateFromAnAddress() {
        const test::RedisServer server({.tls = true});
        Settings untrusting = server.settings();
        untrusting.tlsCa.clear();
        QCOMPARE(tested(untrusting).verdict, Verdict::WrongCertificate);
    }

    void destroyingAConsoleEndsItsCalls() {
        test::RedisServer server;
        server.freeze();
        auto console = std::make_unique<Console>(Connection{server.settings()});
        auto jobs = console->jobs();
        auto why = console->why("report");
        console.reset();
        QVERIFY(jobs.isReady() && why.isReady());
        QVERIFY_THROWS_EXCEPTION(RedisError, blockOn(std::move(jobs)));
        server.thaw();
    }
};

SOLOCRON_TEST(ConnectingTest)

} // namespace solocron::client

#include "connection_test.moc"
