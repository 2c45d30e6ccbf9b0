#include "job/cost_text.h"
#include "run/progress_scanner.h"
#include "tests/core/run/rig.h"

#include <QRandomGenerator>

namespace solocron::run {

class ProgressTest : public QObject {
    Q_OBJECT

    static QString described(const std::optional<RunProgress>& progress) {
        const auto number = [](std::optional<qint64> value) { return value ? QString::number(*value) : "-"; };
        return progress ? number(progress->done) + '|' + number(progress->total) + '|' + progress->text
                        : "none";
    }

private Q_SLOTS:
    void readsTheLastLineHoweverItIsCut_data() {
        QTest::addColumn<QByteArray>("printed");
        QTest::addColumn<QString>("expected");
        const auto row = [](const char* name, const QByteArray& printed, const QString& expected) {
            QTest::newRow(name) << printed << expected;
        };
        row("whole", "::progress 3/10 uploading\n", "3|10|uploading");
        row("no text", "a\n::progress 3/10\nb\n", "3|10|");
        row("percent", "::progress 42.7% half way\n", "42|100|half way");
        row("no total", "::progress 1200 rows\n", "1200|-|rows");
        row("only text", "::progress 3rd step\n", "-|-|3rd step");
        row("the last counts", "x\n::progress 1/3 a\n::progress 2/3\n::other\n::progress \n", "2|3|");
        row("Windows", "\xEF\xBB\xBF::PROGRESS\t3/10  uploading \r\n", "3|10|uploading");
        row("unfinished", "::progress 1/10\n::progress 2/1", "1|10|");
        row("inside a line", "see ::progress 1/2\n ::progress 1/2\n::progressive 1/2\n::progress\n", "none");
        row("after a long line", QByteArray(5000, 'x') + "::progress 1/2\n::progress 2/2\n", "2|2|");
        row("too many digits", "::progress 123456789012345/2\n", "-|-|123456789012345/2");
        row("escapes", "::progress 1/2 \x1b[31m\xff\n", QString("1|2|\\x1b[31m") + QChar(0xfffd));
        row("long", "\n::progress " + QByteArray(5000, 'x') + '\n', "-|-|" + QString(200, 'x'));
        row("cut in a character", "::progress " + QByteArray(199, 'x') + "\xF0\x9F\x98\x80\n",
            "-|-|" + QString(199, 'x'));
    }

    void readsTheLastLineHoweverItIsCut() {
        QFETCH(QByteArray, printed);
        QFETCH(QString, expected);
        QRandomGenerator random(1);
        for (const int longestPiece : {1, 2, 5, 17, 40, 100'000}) {
            ProgressScanner scanner;
            for (qsizetype at = 0, length = 0; at < printed.size(); at += length) {
                length = random.bounded(longestPiece) + 1;
                scanner.append(printed.mid(at, length));
            }
            QCOMPARE(described(scanner.latest()), expected);
        }
    }

    void showsWhileACommandGoesAndInItsResult() {
        Rig rig;
        Job job = rig.shell("echo '::progress 1/2 first' >&2; until [ -e go ]; do sleep 0.02; done; "
                            "seq 1000; printf '::progress 2/2'");
        job.outputLimit = 8;
        const QString id = rig.start(job);
        waitUntil([&] { return rig.runner->progressOf(id).has_value(); });
        QCOMPARE(formatProgress(*rig.runner->progressOf(id)), "1/2 first");
        rig.write("go", "");
        QCOMPARE(described(rig.await(id).progress), "2|2|");
    }

    void aCallbackReportsItToo() {
        Rig rig;
        const Result result = rig.await(rig.start(
            [](const Run&, const std::stop_token&, const auto& write) { write("::progress 5 rows"); }));
        QCOMPARE(described(result.progress), "5|-|rows");
        QVERIFY(!result.cost.cpuTime && !result.cost.peakMemory);
    }
};

SOLOCRON_TEST(ProgressTest)

} // namespace solocron::run

#include "progress_test.moc"
