#include "app/metrics/scrape.h"
#include "support/main/paths.h"

#include <QJsonDocument>
#include <QStandardPaths>

namespace solocron::test {

/// The shipped rules, the dashboard and the manual, against what a real node serves.
class QueriesTest : public QObject {
    Q_OBJECT

    static QString source(const QString& path) {
        QFile file(sourcePath(path));
        file.open(QIODevice::ReadOnly);
        return file.readAll();
    }

    static QSet<QString> found(const QString& pattern, const QString& text) {
        QSet<QString> all;
        for (const auto& match :
             QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(text)) {
            all += match.captured(1);
        }
        return all;
    }

    static QStringList dashboardQueries() {
        const QJsonDocument dashboard =
            QJsonDocument::fromJson(source("resources/monitoring/grafana-dashboard.json").toUtf8());
        QStringList queries;
        for (const QJsonValue panel : dashboard["panels"].toArray()) {
            for (const QJsonValue target : panel["targets"].toArray()) {
                queries += target["expr"].toString().replace("$__rate_interval", "5m");
            }
        }
        return queries;
    }

    static bool hasPromtool() { return !QStandardPaths::findExecutable("promtool").isEmpty(); }
    static Result promtool(const QStringList& arguments) {
        return Invocation({}, arguments, "promtool").finish();
    }

    QString served_;

private Q_SLOTS:
    void initTestCase() {
        Cluster cluster("[jobs.bad]\ncommand = 'false'\nretries = 1\nretry_delay = "
                        "'1h'\n[jobs.worse]\ncommand = 'false'\n");
        const NodeProcess& node = cluster.startNode("a", listening);
        cluster.trigger("bad");
        cluster.trigger("worse");
        await("the jobs' gauges", [&] {
            served_ = Scrape(node).text;
            return served_.contains("\nsolocron_job_health{") &&
                   served_.contains("\nsolocron_job_queued_runs{");
        });
    }

    void queriesNameOnlyRealMetricsAndLabels_data() {
        QTest::addColumn<QString>("queries");
        QTest::newRow("rules") << source("resources/monitoring/alerts.yml");
        QTest::newRow("dashboard")
            << source("resources/monitoring/grafana-dashboard.json").replace("\\\"", "\"");
        QTest::newRow("manual")
            << source("docs/monitoring.md").section("\n## Queries", 1).section("\n## ", 0, 0);
    }

    void queriesNameOnlyRealMetricsAndLabels() {
        QFETCH(QString, queries);
        const QSet<QString> names = found(R"((solocron_\w+))", queries);
        QVERIFY(names.size() > 3);
        QCOMPARE((names - found(R"(^(solocron_\w+))", served_)).values(), QStringList());
        for (const auto& selector : QRegularExpression(R"((solocron_\w+)\{([^}]*)\})").globalMatch(queries)) {
            const QString series =
                served_.split('\n').filter(QRegularExpression('^' + selector.captured(1) + "\\b")).join('\n');
            for (const QString& label : found("(\\w+)[=!][=~]?\"", selector.captured(2))) {
                QVERIFY2(label == "job" || series.contains(label + "=\""), qPrintable(selector.captured()));
            }
        }
        for (const QString& values : found("(?:health|outcome)[=!]~?\"([^\"]+)\"", queries)) {
            for (const QString& value : values.split('|')) {
                QVERIFY2(served_.contains("=\"" + value + '"'), qPrintable(value));
            }
        }
    }

    void theManualHasEveryMetricAndRule() {
        const QSet<QString> documented =
            found(R"(`(solocron_\w+|Solocron\w+)`)", source("docs/monitoring.md"));
        const QSet<QString> real = found(R"(^# TYPE (\w+))", served_) +
                                   found(R"(alert: (\w+))", source("resources/monitoring/alerts.yml"));
        QCOMPARE((real - documented).values(), QStringList());
        QCOMPARE((documented - real).values(), QStringList());
    }

    void everyRulePassesItsTest() {
        const QString tests = "tests/app/metrics/alerts_test.yml";
        QCOMPARE(found(R"(alertname: (\w+))", source(tests)),
                 found(R"(alert: (\w+))", source("resources/monitoring/alerts.yml")));
        if (!hasPromtool()) {
            QSKIP("promtool is not installed");
        }
        QVERIFY(promtool({"test", "rules", sourcePath(tests)}).gave(0, "SUCCESS"));
    }

    void promtoolAcceptsTheMetricsAndTheDashboardsQueries() {
        if (!hasPromtool()) {
            QSKIP("promtool is not installed");
        }
        QJsonArray rules;
        for (const QString& query : dashboardQueries()) {
            rules += QJsonObject{{"record", QString("panel:%1").arg(rules.size())}, {"expr", query}};
        }
        QVERIFY(rules.size() > 10);
        const QTemporaryDir folder;
        const auto saved = [&folder](const QString& name, const QByteArray& text) {
            QFile file(folder.filePath(name));
            file.open(QIODevice::WriteOnly);
            file.write(text);
            return file.fileName();
        };
        const QJsonObject group{{"name", "dashboard"}, {"rules", rules}};
        const QByteArray file = QJsonDocument(QJsonObject{{"groups", QJsonArray{group}}}).toJson();
        QVERIFY(promtool({"check", "rules", saved("rules.yml", file)}).gave(0, "SUCCESS"));
        const QStringList check{"-c", "promtool check metrics <$0", saved("metrics", served_.toUtf8())};
        QVERIFY(Invocation({}, check, "sh").finish().gave(0));
    }
};

SOLOCRON_TEST(QueriesTest)

} // namespace solocron::test

#include "queries_test.moc"
