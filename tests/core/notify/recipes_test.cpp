#include "job/files/job_file.h"
#include "job/files/text_file.h"
#include "job/keys/placeholder_check.h"
#include "node/notify/message.h"
#include "run/run_facts.h"
#include "support/main/paths.h"
#include "support/main/suite.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

namespace solocron::test {

/// Holds the manual's recipes to each service's format and limits, with the longest and oddest alerts.
class RecipesTest : public QObject {
    Q_OBJECT

    static QByteArray bodyFrom(const QString& heading, const QString& event = "failed") {
        QFETCH_GLOBAL(QString, piece);
        const QString page = readTextFile(sourcePath("docs/alerts.md"), 1);
        const QString recipe =
            page.section("### " + heading + '\n', 1).section("```toml\n", 1).section("```", 0, 0);
        const JobPtr job = parseJobs(recipe, "alerts.md").jobs.at(0);
        const NotifySpec& target = job->notify.at(0);
        const QString text = piece.repeated(20'000);
        const node::Notice notice{.id = "1",
                                  .event = event,
                                  .space = "default",
                                  .job = QString(100, u'报'),
                                  .run = Run{.reason = text.left(2000)},
                                  .output = node::lastLines({.head = text.toUtf8()}, target.tail)};
        return std::get<run::HttpRequest>(node::messageFor(target, notice, job.get())).body;
    }

    static QJsonObject parsed(const QByteArray& body) { return QJsonDocument::fromJson(body).object(); }

    static bool isInert(const QString& text) {
        return text.isValidUtf16() && !text.contains("@everyone") && !text.contains("<!") &&
               !text.contains("](") && text.count("```") == 2 && text.endsWith("\n```");
    }

private Q_SLOTS:
    void initTestCase_data() {
        QTest::addColumn<QString>("piece");
        QTest::addRow("markup") << "@everyone <!channel> ```` [a](http://b) \"\\ \x1b[0m";
        QTest::addRow("entities") << "&";
        QTest::addRow("wide") << "报";
        QTest::addRow("pairs") << "😀";
    }

    void initTestCase() {
        for (const char* name : {"SLACK_WEBHOOK", "DISCORD_WEBHOOK", "TEAMS_WEBHOOK"}) {
            qputenv(name, "https://hook.test/");
        }
        qputenv("PAGERDUTY_KEY", "key");
    }

    void slack() {
        const QString text = parsed(bodyFrom("Slack")).value("text").toString();
        QVERIFY(isInert(text) && !text.contains('<') && text.size() <= 40'000);
    }

    void discord() {
        const QJsonObject body = parsed(bodyFrom("Discord"));
        QVERIFY(isInert(body["content"].toString()) && body["content"].toString().size() <= 1900);
        QCOMPARE(body["allowed_mentions"]["parse"], QJsonArray());
    }

    void teams() {
        const QByteArray bytes = bodyFrom("Microsoft Teams");
        QVERIFY(bytes.size() <= 28'000);
        const QJsonObject body = parsed(bytes);
        QCOMPARE(body["type"], "message");
        QCOMPARE(body["attachments"][0]["contentType"], "application/vnd.microsoft.card.adaptive");
        const QJsonValue card = body["attachments"][0]["content"];
        QCOMPARE(card["type"], "AdaptiveCard");
        QVERIFY(card["body"][0]["inlines"][0]["text"].toString().startsWith("Solocron: "));
        QVERIFY(card["body"][1]["inlines"][0]["text"].toString().size() > 3000);
    }

    void pagerDuty() {
        const QJsonObject trouble = parsed(bodyFrom("PagerDuty"));
        const QJsonObject end = parsed(bodyFrom("PagerDuty", "recovered"));
        QCOMPARE(trouble["routing_key"], "key");
        QCOMPARE(trouble["event_action"], "trigger");
        QCOMPARE(end["event_action"], "resolve");
        QCOMPARE(end["dedup_key"], trouble["dedup_key"]);
        QVERIFY(trouble["dedup_key"].toString().size() <= 255);
        const QJsonValue payload = trouble["payload"];
        QVERIFY(payload["summary"].toString().startsWith("Solocron: ") &&
                payload["summary"].toString().size() <= 1024);
        QVERIFY(!payload["source"].toString().isEmpty() && payload["custom_details"].isObject());
        QCOMPARE(payload["severity"], "error");
    }

    void checkKnowsEveryFactOfARun() {
        QStringList names = runFactNames();
        names.sort();
        QCOMPARE(run::placeholderFacts({}, {}).keys(), names);
    }
};

SOLOCRON_TEST(RecipesTest)

} // namespace solocron::test

#include "recipes_test.moc"
