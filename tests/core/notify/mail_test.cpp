#include "core/notify/hooks.h"
#include "node/notify/courier.h"
#include "support/servers/certificates.h"

#include <QJsonArray>

namespace solocron::test {

/// Prints its port, and then each mail as Python's own parser reads it. What it does with a mail depends on
/// the recipient.
const char* const mailServerScript =
    "\n"
    "import asyncio, email, email.policy, json, ssl, sys\n"
    "from aiosmtpd.smtp import SMTP, AuthResult\n"
    "folder, mode = sys.argv[1:]\n"
    "tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)\n"
    "tls.load_cert_chain(folder + '/server.crt', folder + '/server.key')\n"
    "def check(server, session, envelope, mechanism, login):\n"
    "    return AuthResult(success=(login.login, login.password) == (b'me@x', b's3cret'), handled=False)\n"
    "class Handler:\n"
    "    async def handle_DATA(self, server, session, envelope):\n"
    "        mail = email.message_from_bytes(envelope.content, policy=email.policy.default)\n"
    "        print(json.dumps(dict(\n"
    "            to=envelope.rcpt_tos, headers=mail.keys(), subject=mail['Subject'], "
    "text=mail.get_content(),\n"
    "            tls=server.transport.get_extra_info('ssl_object') is not None, "
    "login=bool(session.authenticated),\n"
    "            longest=max(map(len, envelope.content.split(b'\\r\\n'))))), flush=True)\n"
    "        name = envelope.rcpt_tos[0].split('@')[0]\n"
    "        await asyncio.sleep(600 if name == 'slow' else 0)\n"
    "        return {'later': '451 not now', 'nobody': '550 no'}.get(name, '250 OK')\n"
    "def session():\n"
    "    return SMTP(Handler(), hostname='test', authenticator=check, auth_require_tls=False,\n"
    "                tls_context=tls if mode == 'starttls' else None)\n"
    "async def serve():\n"
    "    server = await asyncio.get_running_loop().create_server(\n"
    "        session, '127.0.0.1', 0, ssl=tls if mode == 'smtps' else None)\n"
    "    print(server.sockets[0].getsockname()[1], flush=True)\n"
    "    await server.serve_forever()\n"
    "asyncio.run(serve())\n";

/// Debian's aiosmtpd. `mode` is "plain", "starttls" or "smtps".
class MailServer {
public:
    MailServer(const QString& certificates, const QString& mode)
        : scheme_(mode == "smtps" ? "smtps" : "smtp") {
        process_.start("/usr/bin/python3", {"-c", mailServerScript, certificates, mode});
        await("the mail server",
              [this] { return process_.canReadLine() || process_.state() == QProcess::NotRunning; });
        port_ = process_.readLine().trimmed();
        if (port_.isEmpty()) {
            throw Error("cannot start python3-aiosmtpd: " + QString(process_.readAllStandardError()));
        }
    }
    ~MailServer() {
        process_.kill();
        process_.waitForFinished();
    }
    Q_DISABLE_COPY_MOVE(MailServer)

    QString url(const QString& login = {}) const { return scheme_ + "://" + login + "127.0.0.1:" + port_; }

    QJsonObject nextMail() {
        await("a mail", [this] { return process_.canReadLine(); });
        return QJsonDocument::fromJson(process_.readLine()).object();
    }

private:
    QString scheme_;
    QString port_;
    QProcess process_;
};

class MailTest : public QObject {
    Q_OBJECT

    using enum store::Attempt::Result;

    QTemporaryDir certificates_;

    static run::Mail mailTo(const QString& url, const QString& name = "ops") {
        return {
            .url = url, .from = "cron@example.com", .to = {name + "@example.com"}, .id = "1", .subject = "s"};
    }

    static store::Attempt send(const run::Mail& mail) {
        std::optional<store::Attempt> attempt;
        node::Courier courier;
        courier.send(mail, [&](const store::Attempt& made) { attempt = made; });
        await("an answer", [&] { return attempt.has_value(); });
        return *attempt;
    }

private Q_SLOTS:
    void initTestCase() { makeCertificates(certificates_.path()); }

    void init() { qputenv("SSL_CERT_FILE", certificates_.filePath("ca.crt").toUtf8()); }

    void aLoginGoesOnlyOverVerifiedTls() {
        const QString login = "me%40x:s3cret@";
        for (const char* mode : {"starttls", "smtps"}) {
            init();
            MailServer server(certificates_.path(), mode);
            QCOMPARE(send(mailTo(server.url(login))).error, "");
            const QJsonObject mail = server.nextMail();
            QVERIFY(mail["tls"].toBool() && mail["login"].toBool());
            const store::Attempt wrong = send(mailTo(server.url("me%40x:wrong@")));
            QCOMPARE(wrong.error, "SMTP status 535 (the login was refused)");
            QVERIFY(wrong.result == Refused);
            qunsetenv("SSL_CERT_FILE");
            QVERIFY(send(mailTo(server.url(login))).error.contains("certificate is not trusted"));
        }
        MailServer plain(certificates_.path(), "plain");
        QVERIFY(send(mailTo(plain.url(login))).error.contains("never sent without TLS"));
        QCOMPARE(send(mailTo(plain.url())).error, "");
        QVERIFY(!plain.nextMail().value("login").toBool());
    }

    void onlyAPassingRefusalIsTriedAgain() {
        MailServer server(certificates_.path(), "starttls");
        const store::Attempt later = send(mailTo(server.url(), "later"));
        QCOMPARE(later.error, "SMTP status 451");
        QVERIFY(later.result == Failed && server.nextMail().value("tls").toBool());
        QVERIFY(send(mailTo(server.url(), "nobody")).result == Refused);
    }

    void aSubjectAndATextStayWhatTheyAre() {
        MailServer server(certificates_.path(), "plain");
        run::Mail mail = mailTo(server.url());
        mail.subject = "报表 😀 =?utf-8?Q?x?=\r\nBcc: other@example.com";
        mail.text = "\n.\nQUIT\n..a =41 \n" + QString(3000, u'é');
        QCOMPARE(send(mail).error, "");
        const QJsonObject got = server.nextMail();
        QCOMPARE(got["subject"].toString(), mail.subject.simplified());
        QCOMPARE(got["text"].toString().remove('\r'), mail.text + '\n');
        QVERIFY(!got["headers"].toArray().contains("Bcc") && got["longest"].toInt() <= 76);
    }

    /// libcurl blocks while the server decides on a message.
    void aNodeMailsTheTailAndAServerThatHangsHoldsUpNothing() {
        MailServer server(certificates_.path(), "starttls");
        const QString notify = "notify = { url = '${SMTP_URL}', from = 'cron@example.com', to = %1 }";
        Cluster cluster(job("first", notify.arg("'slow@example.com'"), "false") +
                        job("second", notify.arg("['a@example.com', 'b@example.com']"), "seq 100; false"));
        NodeProcess& node =
            cluster.startNode("a", {.environment = {{"SMTP_URL", server.url("me%40x:s3cret@")},
                                                    {"SSL_CERT_FILE", certificates_.filePath("ca.crt")}}});
        cluster.trigger("first");
        QCOMPARE(server.nextMail().value("subject"), "Solocron: first failed");
        cluster.trigger("second");
        const QJsonObject mail = server.nextMail();
        QVERIFY(!node.log().contains("cannot notify"));
        QCOMPARE(mail["to"].toArray(), QJsonArray({"a@example.com", "b@example.com"}));
        const QString text = mail["text"].toString().remove('\r');
        QVERIFY2(text.contains("output:\n\n81\n") && text.contains("\n100\n"), qPrintable(text));
    }
};

SOLOCRON_TEST(MailTest)

} // namespace solocron::test

#include "mail_test.moc"
