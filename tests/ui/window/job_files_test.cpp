#include "job/files/job_file.h"
#include "ui/dialogs/job/value_field.h"
#include "ui/window/desk.h"

#include <QDesktopServices>
#include <QTabWidget>

namespace solocron::ui {

using namespace test;

class JobFilesTest : public QObject {
    Q_OBJECT

    static constexpr auto file = R"(# Ours.
[defaults]
timeout = "1h"
env = { LANG = "C" }

[jobs.first] # the start
command = ["echo", "a b"]
retries = 2   # flaky
env.DAYS = 30

# Leave me.
[jobs.second]
command = "true"
after = "first"
)";

    std::optional<Cluster> cluster_;
    std::optional<Desk> desk_;
    QUrl opened_;

    QString written() const { return fileText(cluster_->path("jobs.toml")); }

    void use(const QString& action, const QString& job) {
        desk_->selectJob(job);
        QVERIFY(desk_->action(action).isEnabled());
        desk_->action(action).trigger();
    }

    void showTab(const QString& title) {
        auto& tabs = shown<QTabWidget>(desk_->dialog(), "formTabs");
        while (tabs.tabText(tabs.currentIndex()) != title) {
            QTest::keyClick(&tabs, Qt::Key_Tab, Qt::ControlModifier);
        }
    }

    void fill(const QString& tab, const QList<std::pair<QString, QString>>& fields) {
        showTab(tab);
        for (const auto& [name, text] : fields) {
            typeInto(desk_->dialog(), name, text);
        }
    }

public Q_SLOTS:
    void noteOpened(const QUrl& url) { opened_ = url; }

private Q_SLOTS:
    void init() {
        forgetSettings();
        cluster_.emplace(file);
        desk_.emplace(*cluster_, Setup{.jobPaths = {cluster_->path("jobs.toml")}});
    }

    void cleanup() {
        desk_.reset();
        cluster_.reset();
    }

    void anEditChangesOnlyWhatWasEdited() {
        use("editJob", "first");
        desk_->acceptDialog();
        QCOMPARE(written(), file);

        use("editJob", "first");
        fill("Job", {{"tags", "billing, daily"}, {"after", "second"}});
        desk_->acceptDialog();
        desk_->awaitText("notice", "cycle");
        QCOMPARE(written(), file);
        fill("Job", {{"after", ""}});
        fill("Limits", {{"retries", "3"}, {"timeout", ""}});
        fill("Env", {{"env.value", "7"}});
        const QString meanwhile = QString(file).replace("env.DAYS = 30", "env.DAYS = 30\nkeep_runs = 5");
        cluster_->write("jobs.toml", meanwhile);
        desk_->acceptDialog();
        QCOMPARE(written(), QString(meanwhile)
                                .replace("= 2 ", "= 3 ")
                                .replace("= 30", "= \"7\"")
                                .replace("= 5\n", "= 5\ntags = [\"billing\", \"daily\"]\ntimeout = false\n"));
        EVENTUALLY(desk_->window.session().jobs().find("first")->definition->retries == 3);
    }

    void anEditedValueKeepsTheSpaceThatWasNotEdited() {
        for (const QString& given :
             {QString("cd /\nls\n"), QString("  a\r\nb\r\n"), QString("a\u00a0b\n"), QString("a ")}) {
            const ValueField field(ValueField::Kind::Text, given, {}, [] {});
            const std::unique_ptr<QWidget> widget(field.widget());
            QTest::keyClicks(widget.get(), "x");
            QCOMPARE(field.value().toString(), 'x' + given);
        }
    }

    void aCopyBecomesARequestWithALockAndAParameter() {
        use("duplicateJob", "second");
        fill("Job", {{"name", "first"}});
        desk_->acceptDialog();
        desk_->awaitText("notice", "already a job named first");
        fill("Job", {{"name", "third"}, {"command", ""}, {"after", ""}});
        fill("HTTP", {{"http.url", "https://example.com/warm"},
                      {"http.expect", "200, 404"},
                      {"http.headers.name", "X-Token"},
                      {"http.headers.value", "${TOKEN}"}});
        showTab("Lock");
        click(desk_->dialog(), "lock");
        fill("Lock", {{"lock.db", "3"}, {"lock.ttl", "9s"}});
        fill("Parameters", {{"params.name", "format"}, {"params.choices", "csv, pdf"}});
        desk_->acceptDialog();
        desk_->awaitText("jobTitle", "third");
        QVERIFY(written().startsWith(file));
        const JobPtr job = loadJobs({cluster_->path("jobs.toml")}).jobs.back();
        QCOMPARE(job->http->expect, (QList{200, 404}));
        QCOMPARE(job->http->headers.value("X-Token"), "${TOKEN}");
        QVERIFY(job->lock->db == 3 && job->lock->ttl == 9s && job->timeout == 1h && !job->command);
        QCOMPARE(job->params.at(0).choices, (QStringList{"csv", "pdf"}));
    }

    void aJobIsOpenedAndDeleted() {
        QDesktopServices::setUrlHandler("file", this, "noteOpened");
        use("openJobFile", "first");
        QDesktopServices::unsetUrlHandler("file");
        QCOMPARE(opened_.toLocalFile(), cluster_->path("jobs.toml"));

        use("deleteJob", "first");
        desk_->awaitText("consequence", "no longer follow: second");
        QCOMPARE(written(), file);
        desk_->acceptDialog();
        QVERIFY(written().endsWith(
            "\"C\" }\n\n# Leave me.\n[jobs.second]\ncommand = \"true\"\nafter = \"first\"\n"));
        EVENTUALLY(!desk_->action("editJob").isEnabled());
    }

    void aWindowThatHasNoFilesOrMayNotWriteEditsNothing() {
        desk_->selectJob("first");
        for (const Setup& setup : {Setup(), Setup{.readOnly = true}}) {
            Desk other(setup);
            other.window.launcher().open({.name = "Other",
                                          .connection = {{.url = cluster_->url()}},
                                          .jobsFolder = setup.readOnly ? cluster_->path({}) : QString()});
            other.selectJob("first");
            for (const char* action : {"editJob", "duplicateJob", "deleteJob", "openJobFile"}) {
                QVERIFY2(!other.action(action).isEnabled(), action);
            }
        }
    }
};

SOLOCRON_TEST(JobFilesTest)

} // namespace solocron::ui

#include "job_files_test.moc"
