#include "core/job/helpers.h"
#include "job/files/text_file.h"
#include "job/keys/keys.h"
#include "support/main/paths.h"
#include "support/main/suite.h"

#include <QDir>
#include <QRegularExpression>

namespace solocron::test {

class ExamplesTest : public QObject {
    Q_OBJECT

    static QFileInfoList pages() {
        return QDir(sourcePath(".")).entryInfoList({"README.md"}) +
               QDir(sourcePath("docs")).entryInfoList({"*.md"});
    }

private Q_SLOTS:
    void theShippedExamplesAreTheTwoRecipes() {
        const JobSet set = loadJobs({sourcePath("resources/examples")});
        QCOMPARE(set.warnings, QStringList());
        QMap<QString, JobPtr> byKey;
        for (const JobPtr& job : set.jobs) {
            byKey.insert(job->lock ? job->lock->key : "", job);
        }
        for (const auto& [key, period] :
             {std::pair("simpleTask:methodOne", 10s), {"simpleTask:methodTwo", 20s}}) {
            const JobPtr job = byKey.value(key);
            QVERIFY(job && job->lock->db == 2 && job->lock->hold == period - 1s);
            QCOMPARE(job->schedule.next({}), Instant(period));
        }
        QVERIFY(byKey.contains("sync-orders") && byKey["sync-orders"]->lock->hold == 0s);
    }

    void everyJobFileInTheDocsLoads() {
        const QRegularExpression block("```toml\n(.*?)```", QRegularExpression::DotMatchesEverythingOption);
        size_t jobs = 0;
        for (const QFileInfo& page : pages()) {
            const QString text = readTextFile(page.filePath(), 1);
            for (const QRegularExpressionMatch& match : block.globalMatch(text)) {
                // Blank lines in front make an error name the page's own line.
                const QString above(text.left(match.capturedStart(1)).count('\n'), '\n');
                if (match.captured(1).contains("[jobs.")) {
                    QVERIFY_THROWS_NO_EXCEPTION(
                        jobs += parseJobs(above + match.captured(1), page.fileName()).jobs.size());
                }
            }
        }
        QVERIFY(jobs > 0);
    }

    void theReferenceHasEveryKey() {
        const QString reference = readTextFile(sourcePath("docs/job-files.md"), 1);
        for (const QString& key : jobKeys()) {
            QVERIFY2(reference.contains("\n| `" + key + "` |"), qPrintable(key));
        }
    }
};

SOLOCRON_TEST(ExamplesTest)

} // namespace solocron::test

#include "examples_test.moc"
