#include "ui/window/dashboard.h"
#include "ui/window/one_node_suite.h"

#include <QClipboard>
#include <QPlainTextEdit>
#include <QTemporaryDir>

namespace solocron::ui {

using namespace test;

class FindingTest : public OneNodeSuite {
    Q_OBJECT

    QString jobs() const override {
        return "[jobs.alpha]\ntags = ['nightly']\n"
               "command = 'printf \"start\\n\\033[31mdisk %s\\033[0m\\n\" full full; exit 1'\n"
               "[jobs.beta]\ncommand = 'true'\n"
               "[jobs.gamma]\ncommand = 'true'\ntags = ['billing', 'nightly']\n";
    }

    Run failAlpha() {
        desk_->selectJob("alpha");
        desk_->clickAction("trigger");
        const JobsModel& model = desk_->window.session().jobs();
        waitFor("alpha to fail", [&] { return model.find("alpha")->failing; });
        return *model.find("alpha")->last;
    }

    void pressInSearch(Qt::Key key) { QTest::keyClick(&shown(desk_->window, "search"), key); }

    void openMatch(const QString& text, const QString& count, const QString& key) {
        desk_->pressShortcut("searchEverywhere");
        typeInto(desk_->dialog(), "everywhere", text);
        desk_->awaitText("matchCount", count);
        clickRow(desk_->table("matches"), key);
        desk_->acceptDialog();
    }

private Q_SLOTS:
    void searchFindsOutputRunsNodesAndJobs() {
        const Run run = failAlpha();
        typeInto(desk_->window, "search", run.id);
        pressInSearch(Qt::Key_Return);
        desk_->awaitText("matchCount", "1 match · 1 run");
        QTest::keyClick(&shown(desk_->dialog(), "everywhere"), Qt::Key_Down);
        QTest::keyClick(&desk_->table("matches"), Qt::Key_Return);
        desk_->awaitText("runTitle", "alpha");

        openMatch("gam", "1 match · 1 job", "job gamma");
        desk_->awaitText("jobTitle", "gamma");
        openMatch("a", "3 jobs · 1 node", "node a");
        QCOMPARE(desk_->table("nodes").currentKey(), "a");
        openMatch("DISK full", "2 matches · 2 lines of output", "output 0");
        desk_->awaitText("outputStatus", "1 of 2");
        QCOMPARE(shown<QPlainTextEdit>(desk_->window, "output").textCursor().selectedText(), "disk full");
    }

    void downAndEscapeWorkInTheSearchField() {
        desk_->showPage("Jobs");
        shown(desk_->window, "search").setFocus();
        typeInto(desk_->window, "search", "gam");
        pressInSearch(Qt::Key_Down);
        QCOMPARE(desk_->window.focusWidget(), &desk_->table("jobs"));
        QCOMPARE(desk_->table("jobs").currentKey(), "gamma");
        shown(desk_->window, "search").setFocus();
        pressInSearch(Qt::Key_Escape);
        QCOMPARE(desk_->table("jobs").model()->rowCount(), 3);
        pressInSearch(Qt::Key_Escape);
        QCOMPARE(desk_->window.focusWidget(), &desk_->table("jobs"));
    }

    void enterActsOnWhatHasJustBeenTyped() {
        const Run run = failAlpha();
        desk_->selectJob("beta");
        desk_->clickAction("trigger");
        desk_->showPage("Runs");
        Table& runs = desk_->table("runs");
        typeInto(desk_->window, "search", "beta");
        EVENTUALLY(runs.model()->rowCount() == 1 && !keysOf(*runs.model()).contains(run.id));
        shown(desk_->window, "search").setFocus();
        typeInto(desk_->window, "search", "alpha");
        pressInSearch(Qt::Key_Return);
        EVENTUALLY(!runs.currentKey().isEmpty());
        QCOMPARE(runs.currentKey(), run.id);

        desk_->pressShortcut("searchEverywhere");
        typeInto(desk_->dialog(), "everywhere", "gamma");
        QTest::keyClick(&shown(desk_->dialog(), "everywhere"), Qt::Key_Return);
        QCOMPARE(desk_->table("matches").currentKey(), "job gamma");
    }

    void aCountShowsItsJobsWhateverWasSearched() {
        failAlpha();
        typeInto(desk_->window, "search", "gam");
        click(desk_->window, "failing");
        QCOMPARE(keysOf(*desk_->table("jobs").model()), QStringList{"alpha"});
    }

    void backReturnsToTheJobAndItsSearch() {
        failAlpha();
        typeInto(desk_->window, "search", "nightly");
        desk_->window.dashboard().showJob("beta");
        QCOMPARE(desk_->text("search"), "");
        QCoreApplication::processEvents();
        desk_->showPage("Nodes");
        QTest::mouseClick(desk_->table("nodes").viewport(), Qt::BackButton);
        QCOMPARE(desk_->text("jobTitle"), "beta");
        QCoreApplication::processEvents();
        desk_->clickAction("backButton");
        QCOMPARE(desk_->text("jobTitle"), "alpha");
        QCOMPARE(desk_->text("search"), "nightly");
        desk_->pressShortcut("forward");
        QCOMPARE(desk_->text("jobTitle"), "beta");
    }

    void jobsAreGroupedByTagAndSavedAsCsv() {
        desk_->selectJob("alpha");
        desk_->pressShortcut("group_by_tag");
        Table& table = desk_->table("jobs");
        const JobsModel& model = desk_->window.session().jobs();
        QCOMPARE(keysOf(model), (QStringList{"", "gamma", "", "alpha", "", "beta"}));
        QCOMPARE(model.headingAt(0), "billing · 1");
        QTest::keyClick(&table, Qt::Key_Down);
        desk_->pressShortcut("copyName");
        QCOMPARE(QApplication::clipboard()->text(), "beta");

        typeInto(desk_->window, "search", "nightly");
        QCOMPARE(model.rowCount(), 4);
        const QTemporaryDir folder;
        desk_->pressShortcut("saveTable");
        chooseFile(desk_->window, folder.filePath("jobs.csv"));
        desk_->awaitText("result", "Saved");
        const QStringList lines = fileText(folder.filePath("jobs.csv")).split("\r\n");
        QCOMPARE(lines.size(), 4);
        QVERIFY(lines[1].startsWith("\"gamma\",\"When triggered\","));
        desk_->pressShortcut("group_by_tag");
        QCOMPARE(keysOf(model), (QStringList{"alpha", "gamma"}));
    }
};

SOLOCRON_TEST(FindingTest)

} // namespace solocron::ui

#include "finding_test.moc"
