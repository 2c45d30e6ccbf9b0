#include "core/job/helpers.h"
#include "core/schedule/refusal.h"
#include "job/files/crontab.h"
#include "job/placeholders.h"
#include "job/public_json.h"
#include "support/main/suite.h"

namespace solocron::test {

class NotifyTest : public QObject {
    Q_OBJECT

    static QString mail() { return "url = '${U}', from = 'secret@x.test', to = 'secret@y.test'"; }

private Q_SLOTS:
    void eachTargetHasItsOwnDefaultsAndKeepsItsSecrets() {
        const Job job =
            commandJobWith("slow_after = '1m'\nnotify = [{ " + mail() +
                           ", on = 'FAILED' }, { url = 'http://secret', headers.A = 'secret', "
                           "body.a = 'secret' }, { url = '${U}', body.a = '${SOLOCRON_OUTPUT}' }]");
        QVERIFY(job.notify.at(0).tail == 20 && job.notify.at(1).tail == 0 && job.notify.at(2).tail == 20);
        QCOMPARE(job.notify.at(0).on, QStringList{"failed"});
        QVERIFY(job.notify.at(1).on.contains("slow") && !job.notify.at(1).on.contains("blocked"));
        QVERIFY(!job.publicJson.contains("secret"));
        QCOMPARE(jobFromPublicJson("a", job.publicJson).notify.at(0).on, QStringList{"failed"});
    }

    void aBadTargetIsRefused() {
        const QList<std::pair<QString, const char*>> cases{
            {"[]", "notify must not be empty"},
            {"['http://a']", "notify must be a table"},
            {'[' + QString("{ url = '${U}' },").repeated(11) + ']', "limit of 10"},
            {"{ url = 'ftp://a' }", "smtp://"},
            {"{ url = 'smtp://a' }", "both from and to"},
            {"{ url = '${U}', to = 'a@b' }", "both from and to"},
            {"{ url = 'http://a', from = 'a@b', to = 'a@b' }", "are for mail"},
            {"{ " + mail() + ", body.a = 1 }", "cannot go with mail"},
            {"{ url = '${U}', from = 'a@b', to = \"a@b\\r\\nBcc: c@d\" }", "one plain address"},
            {"{ url = '${U}', body = 'text' }", "notify.body must be a table"},
            {"{ url = '${U}', tail = 201 }", "from 0 to 200"},
            {"{ url = '${U}', on = 'node_silent' }", "notify.on must be"}};
        for (const auto& [notify, message] : cases) {
            REFUSED(commandJobWith("notify = " + notify), message);
        }
    }

    void aNodesFilesHaveOneCluster() {
        const QByteArray cluster = "[cluster]\nnotify.url = '${U}'\n";
        const JobSet set = parseJobs(cluster, "a.toml");
        QVERIFY(set.clusterNotify.at(0).on.contains("node_silent") && set.warnings.isEmpty());
        REFUSED(parseJobs(cluster + "notfy = 1", "a.toml"), "a.toml:3: cluster: unknown key");
        const QTemporaryDir folder;
        saveIn(folder, "a.toml", cluster);
        saveIn(folder, "b.toml", cluster);
        REFUSED(loadJobs({folder.path()}), "b.toml:1: a node's files can have only one [cluster]");
    }

    void aFactIsQuotedForItsPlaceAndAVariableIsNot() {
        QProcessEnvironment environment;
        environment.insert("V", "a/b");
        const Placeholders fill(
            TextMap{{"SOLOCRON_F", "\"&\n${V}"}, {"SOLOCRON_N", "42"}, {"SOLOCRON_UP", ".."}}, environment);
        QCOMPARE(fill.inUrl("${V}/${SOLOCRON_F}/$${V}"), "a/b/%22%26%0A%24%7BV%7D/${V}");
        QVERIFY_THROWS_EXCEPTION(Error, fill.inUrl("${V}/${SOLOCRON_UP}/"));
        QCOMPARE(fill.inHeader("${SOLOCRON_F}"), "\"& ${V}");
        QCOMPARE(fill.inBody("[\"\\\"${SOLOCRON_F}\", ${SOLOCRON_F}, ${SOLOCRON_N}]", {}),
                 "[\"\\\"\\\"&\\n${V}\", \"\\\"&\\n${V}\", 42]");
        QCOMPARE(fill.inBody("a=${SOLOCRON_F}", "application/x-www-form-urlencoded"),
                 "a=%22%26%0A%24%7BV%7D");
        QCOMPARE(fill.inBody("[note] ${SOLOCRON_F}", {}), "[note] \"&\n${V}");
    }

    void checkWarnsOfAPlaceholderThatIsNoFact() {
        const auto warnings = [](const QString& keys) {
            return parseJobs("[jobs.a]\n" + keys, "a").warnings.join(' ');
        };
        QCOMPARE(
            warnings("params.id = {}\nhttp.url = 'http://a/${SOLOCRON_PARAM_ID}/${SOLOCRON_JOB}/${OWN}'"),
            "");
        QVERIFY(warnings("http.url = 'http://a/${SOLOCRON_PARAM_ID}'").contains("${SOLOCRON_PARAM_ID}"));
        QVERIFY(warnings("command = 'x'\nnotify = { url = '${U}', body.a = '${SOLOCRON_TXT}' }")
                    .contains("_TXT"));
        QVERIFY(warnings("command = 'x'\nping = 'http://a/${SOLOCRON_RUN_ID}'").contains("ping has"));
    }

    void aCrontabsMailtoBecomesALineToEnable() {
        const QString tab = "@daily a\nMAILTO=ops@example.com, root\n@daily b\nMAILTO=\"\"\n@daily c\n";
        QString toml = importCrontabs({{"tab", tab}}, {.zone = "UTC"}).toml;
        QVERIFY(parseJobs(toml, "a").jobs.at(1)->notify.isEmpty());
        const std::vector<JobPtr> jobs = parseJobs(toml.replace("# notify", "notify"), "a").jobs;
        QVERIFY(jobs.at(0)->notify.isEmpty() && jobs.at(2)->notify.isEmpty());
        QCOMPARE(jobs.at(1)->notify.at(0).to, QStringList({"ops@example.com", "root@localhost"}));
        QCOMPARE(jobs.at(1)->notify.at(0).from, "cron@example.com");
    }
};

SOLOCRON_TEST(NotifyTest)

} // namespace solocron::test

#include "notify_test.moc"
