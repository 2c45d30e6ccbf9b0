#include "core/api/api_server.h"

#include <QRegularExpression>

namespace solocron::test {

/// Runs the examples of docs/api.md as they are written, but for the port.
class ApiManualTest : public QObject {
    Q_OBJECT

    static QStringList examples(const QString& language) {
        QFile page(sourcePath("docs/api.md"));
        const QString text = page.open(QIODevice::ReadOnly) ? page.readAll() : QByteArray();
        const QRegularExpression block("```" + language + "\n(.*?)```",
                                       QRegularExpression::DotMatchesEverythingOption);
        QStringList found;
        for (const QRegularExpressionMatch& match : block.globalMatch(text)) {
            found += match.captured(1);
        }
        return found;
    }

    static Result runPipeline(Cluster& cluster) {
        cluster.startNode("alpha");
        const QString setting =
            QString("cd '%1'; PATH='%2':$PATH; export no_proxy='*'; trap 'kill $!; wait' EXIT\n")
                .arg(cluster.path("."), QFileInfo(programPath("solocron")).path());
        // The first block starts a node, which the cluster has done.
        const QString script = examples("sh").mid(1).join('\n').replace("8080", QString::number(freePort()));
        return Invocation(cluster.url(), {"-c", setting + script}, "sh").finish();
    }

private Q_SLOTS:
    void thePipelineSucceedsWithItsJob() {
        Cluster cluster(examples("toml").value(0));
        const Result result = runPipeline(cluster);
        QVERIFY(result.gave(0));
        QCOMPARE(result.out, "deploying 1.4.2\n");
        QCOMPARE(Terminal{cluster.url()}("events --json").item("action", "trigger")["by"], "pipeline");
    }

    void itFailsWithItsJob() {
        Cluster cluster(examples("toml").value(0).replace("\"'", "\"; exit 1'") +
                        "retries = 1\nretry_delay = '1s'");
        QVERIFY(runPipeline(cluster).gave(1, "deploying 1.4.2"));
        QCOMPARE(cluster.records("deploy", Outcome::Failed).size(), 2U);
    }

    void itShowsARefusal() {
        Cluster cluster(examples("toml").value(0).replace("[0-9.]+", "v.*"));
        QVERIFY(runPipeline(cluster).gave(1, R"("field":"params.version")"));
    }
};

SOLOCRON_TEST(ApiManualTest)

} // namespace solocron::test

#include "manual_test.moc"
