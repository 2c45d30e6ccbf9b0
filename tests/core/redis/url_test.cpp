#include "core/redis/calls.h"
#include "redis/url.h"

#include <QRandomGenerator>

namespace solocron::redis {

class UrlTest : public QObject {
    Q_OBJECT

    static QString complaint(const Settings& settings) {
        try {
            settings.validate();
            return "no complaint";
        } catch (const InputError& error) {
            return error.message();
        }
    }

private Q_SLOTS:
    void goodUrlsAreShownWithoutTheirPassword() {
        const QList<std::pair<QString, QString>> rows{
            {" REDIS://host/\n", "redis://host:6379"},
            {"rediss://app:hunter2@db.example:7000/3", "rediss://app@db.example:7000/3"},
            {"redis://hunter2@host", "redis://host:6379"},
            {"redis://:hunter2:x@[::1]/1", "redis://[::1]:6379/1"},
            {"redis://[fe80::1%25eth0]:1", "redis://[fe80::1%25eth0]:1"},
            {"unix:///run/a@b%20c.sock", "unix:///run/a%40b%20c.sock"},
            {"unix://app:hunter2@/run/r.sock?db=2", "unix://app@/run/r.sock?db=2"},
            {"redis+sentinel://:hunter2@a,[::1]:2/main/4", "redis+sentinel://a:26379,[::1]:2/main/4"},
            {"local", "local"}};
        for (const auto& [url, shown] : rows) {
            QCOMPARE(Settings{.url = url}.displayUrl(), shown);
        }
    }

    void wrongUrlsNameTheFaultAndQuoteNothing() {
        const QList<std::pair<QString, QString>> rows{{"", "must start with"},
                                                      {"hunter2:6379", "must start with"},
                                                      {"redis://:k@y/#%41+z@host", "%40"},
                                                      {"redis://app:12/hunter2@host", "%2F"},
                                                      {"redis://:hunter2%@host", "%25"},
                                                      {"redis://app:hunter2", "port"},
                                                      {"redis://host:65536", "port"},
                                                      {"redis://::1", "needs a host"},
                                                      {"redis://[hunter2]", "IPv6"},
                                                      {"redis://host/-1", "database"},
                                                      {"redis://host/1/2", "more after"},
                                                      {"redis://host?password=hunter2", "no ?"},
                                                      {"redis://a,b", "several hosts"},
                                                      {"redis+sentinel://a,b", "service"},
                                                      {"unix://hunter2", "absolute"},
                                                      {"unix:///a?password=hunter2", "only ?db"},
                                                      {"unix:///" + QString(107, 'x'), "107 bytes"}};
        for (const auto& [url, fault] : rows) {
            const QString message = complaint({.url = url});
            QVERIFY2(message.contains(fault) && !message.contains("hunter2"),
                     qPrintable(url + ": " + message));
            QCOMPARE(Settings{.url = url}.displayUrl(), "(not a Redis URL)");
        }
    }

    void optionsMustSuitTheUrl() {
        VERIFY_MATCH(complaint({.url = "redis://host", .tlsCa = "ca"}), "need a rediss://");
        VERIFY_MATCH(complaint({.url = "rediss://host", .tlsKey = "key"}), "needs --tls-cert");
        VERIFY_MATCH(complaint({.url = "rediss://host", .tlsCa = "/dev/null"}), "--tls-ca: .* no PEM");
        VERIFY_MATCH(complaint({.url = "redis://host", .passwordFile = "/dev/null"}), "on one line");
        VERIFY_MATCH(complaint({.url = "redis://host", .passwordFile = "/dev/zero"}), "larger than");
        VERIFY_MATCH(complaint({.url = "redis://host", .sentinelPasswordFile = "x"}),
                     "needs a redis.sentinel");
        VERIFY_MATCH(complaint({.url = "redis://host", .proxy = "http://proxy"}),
                     "--proxy must start with socks5");
        VERIFY_MATCH(complaint({.url = "unix:///a", .proxy = "socks5://proxy"}), "Unix socket");
    }

    void anyPasswordSurvivesEncoding() {
        QRandomGenerator random(1);
        for (int round = 0; round < 300; ++round) {
            QByteArray password(random.bounded(1, 20), 0);
            std::ranges::generate(password, [&] { return char(random.bounded(256)); });
            const Url url = parseUrl("redis://app:" + password.toPercentEncoding("+:") + "@host");
            QCOMPARE(url.credentials.password.value(), password);
            QCOMPARE(url.display(), "redis://app@host:6379");
        }
    }

    void settingsSurviveAPipe() {
        const Settings sent{.url = "redis://host/1", .password = "é", .proxy = "socks5://proxy"};
        const Settings received = Settings::deserialize(sent.withDatabase(0).serialize());
        QCOMPARE(received.password + received.proxy, "ésocks5://proxy");
        QCOMPARE(received.database(), 0);
        QCOMPARE(Settings::deserialize(sent.serialize()).database(), 1);
        QVERIFY_THROWS_EXCEPTION(InputError, Settings::deserialize(sent.serialize().chopped(1)));
    }
};

SOLOCRON_TEST(UrlTest)

} // namespace solocron::redis

#include "url_test.moc"
