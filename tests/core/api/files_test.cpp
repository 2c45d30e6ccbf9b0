#include "core/api/api_server.h"
#include "support/servers/certificates.h"

#include <csignal>

namespace solocron::test {

/// The token file and the certificate. The document needs no Redis, so it shows whether a token is taken.
class FilesTest : public QObject {
    Q_OBJECT

    QTemporaryDir folder_;
    const QString noRedis_ = "unix://" + folder_.filePath("none.sock");
    const QString good_ = tokenEntry("ci", "viewer");

    static bool takes(const ApiServer& api, const QString& token) {
        return api.ask(token, "GET /v1/openapi.json").status == 200;
    }

    Result serve(const QString& tokens, const QString& more = {}) const {
        QFile file(folder_.filePath("tokens.toml"));
        if (!file.open(QIODevice::WriteOnly) || file.write(tokens.toUtf8()) < 0 || !file.flush()) {
            throw Error("cannot write the tokens");
        }
        return Terminal{noRedis_}("serve --listen 127.0.0.1:0 --tokens " + file.fileName() + ' ' + more);
    }

    static Result curl(const ApiServer& api, const QString& authority, const QStringList& more = {}) {
        const QStringList arguments{"-sS",
                                    "--noproxy",
                                    "*",
                                    "--cacert",
                                    authority,
                                    "-H",
                                    "Authorization: Bearer ci-secret",
                                    QString("https://127.0.0.1:%1/v1/openapi.json").arg(api.port())};
        return Invocation({}, arguments + more, "curl").finish();
    }

private Q_SLOTS:
    void aBadFileIsRefusedAtTheStart_data() {
        QTest::addColumn<QString>("tokens");
        QTest::addColumn<QString>("message");
        const QString ofNothing = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855";
        QTest::newRow("empty") << "" << "tokens.toml: there are no tokens";
        QTest::newRow("empty table") << "[tokens]" << "there are no tokens";
        QTest::newRow("not TOML") << good_ + "jobs = [" << "tokens.toml:4: bad TOML";
        QTest::newRow("job for jobs") << good_ + "job = ['a']" << "tokens.toml:4: tokens.ci.job is not known";
        QTest::newRow("jobs above") << "jobs = ['a']\n" + good_ << "tokens.toml:1: jobs is not known";
        QTest::newRow("no jobs") << good_ + "jobs = []" << "tokens.toml:4: tokens.ci.jobs is empty";
        QTest::newRow("bad glob") << good_ + "jobs = 'a, b'" << "tokens.toml:4: tokens.ci.jobs has \"a, b\"";
        QTest::newRow("bad role") << tokenEntry("ci", "admin") << "tokens.toml:3: tokens.ci.role";
        QTest::newRow("no role") << good_.section('\n', 0, 1) << "tokens.toml:1: tokens.ci needs role";
        QTest::newRow("no digest") << "[tokens.ci]\nrole = 'viewer'" << "tokens.ci needs sha256";
        QTest::newRow("the token itself")
            << "[tokens.ci]\nsha256 = 'hunter2'" << "tokens.toml:2: tokens.ci.sha256 must be 64";
        QTest::newRow("digest of nothing") << "tokens.ci.sha256 = '" + ofNothing + "'" << "an empty token";
        QTest::newRow("twice") << good_ + QString(good_).replace("tokens.ci", "tokens.cj")
                               << "same sha256 as tokens.ci";
    }

    void aBadFileIsRefusedAtTheStart() {
        QFETCH(QString, tokens);
        QFETCH(QString, message);
        const Result result = serve(tokens);
        QVERIFY(result.gave(2, message));
        QVERIFY(!result.err.contains("hunter2") && !result.err.contains("listening"));
    }

    void untidyTextIsTaken() {
        const QString digest = good_.section('"', 1, 1);
        const QString untidy =
            tokenEntry("ci", "Viewer").replace(digest, digest.toUpper()).replace("\n", "\r\n\r\n");
        const ApiServer api(noRedis_, QChar(QChar::ByteOrderMark) + untidy);
        const QByteArray request = ApiServer::request("ci", "GET /v1/openapi.json");
        QCOMPARE(RawClient(api.port(),
                           QByteArray(request).replace("Authorization: Bearer", "authorization: bearer "))
                     .answer()
                     .status,
                 200);
        QVERIFY(RawClient(api.port(), QByteArray(request).replace("ci-secret", digest.toUtf8()))
                    .answer()
                    .refuses(401, "Authorization"));
    }

    void tokensFollowTheFile() {
        const ApiServer api(noRedis_, good_);
        api.writeTokens(tokenEntry("next", "viewer"));
        EVENTUALLY(takes(api, "next"));
        QVERIFY(!takes(api, "ci"));

        api.writeTokens(good_ + "jobs = [");
        EVENTUALLY(api.log().contains("kept the earlier tokens"));
        QFile::remove(api.tokenFile());
        api.signal(SIGHUP);
        EVENTUALLY(api.log().contains("cannot read the file"));
        QVERIFY(takes(api, "next") && !takes(api, "ci"));

        api.writeTokens("# all revoked");
        EVENTUALLY(!takes(api, "next"));
    }

    void aCertificateIsServedAndRenewed() {
        const QTemporaryDir first;
        const QTemporaryDir second;
        makeCertificates(first.path());
        makeCertificates(second.path());
        const QString chain = first.filePath("server.crt");
        const QString key = first.filePath("server.key");
        QVERIFY(serve(good_, "--https-cert " + chain).gave(2, "--https-key"));
        QVERIFY(serve(good_, "--https-cert " + chain + " --https-key " + second.filePath("server.key"))
                    .gave(2, "must be a certificate and its key"));

        const ApiServer api(noRedis_, good_, {"--https-cert", chain, "--https-key", key});
        QVERIFY(curl(api, first.filePath("ca.crt")).gave(0, "openapi"));
        QCOMPARE(api.ask("ci", "GET /v1/openapi.json").status, 0);
        QVERIFY(curl(api, first.filePath("ca.crt"), {"--tls-max", "1.1", "--ciphers", "ALL:@SECLEVEL=0"})
                    .status != 0);

        QVERIFY(QFile::remove(chain) && QFile::copy(second.filePath("server.crt"), chain));
        EVENTUALLY(api.log().contains("must be a certificate and its key"));
        QVERIFY(curl(api, first.filePath("ca.crt")).gave(0, "openapi"));
        QVERIFY(QFile::remove(key) && QFile::copy(second.filePath("server.key"), key));
        EVENTUALLY(api.log().contains("reloaded the certificate"));
        QVERIFY(curl(api, second.filePath("ca.crt")).gave(0, "openapi"));
    }
};

SOLOCRON_TEST(FilesTest)

} // namespace solocron::test

#include "files_test.moc"
