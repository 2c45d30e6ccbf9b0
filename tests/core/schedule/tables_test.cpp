#include "core/schedule/helpers.h"
#include "core/schedule/refusal.h"
#include "support/main/paths.h"
#include "support/main/suite.h"

#include <QFile>
#include <QRegularExpression>

namespace solocron::test {

class TablesTest : public QObject {
    Q_OBJECT

    static QList<QStringList> rowsOf(const QString& table) {
        QFile file(sourcePath("tests/core/schedule/tables/" + table));
        QList<QStringList> rows;
        if (file.open(QFile::ReadOnly)) {
            for (const QString& line : QString::fromUtf8(file.readAll()).split('\n', Qt::SkipEmptyParts)) {
                rows += line.split('\t');
            }
        }
        return rows.mid(1);
    }

    static void checkFirings(const QString& table, qsizetype size) {
        const auto rows = rowsOf(table);
        QCOMPARE(rows.size(), size);
        QStringList wrong;
        for (const QStringList& row : rows) {
            const QString found = firings(Schedule::parse(row[1], parseDialect(row[0]), row[2]), row[3], 5);
            if (found != row[4]) {
                wrong += row.join(" | ") + " gave " + found;
            }
        }
        QVERIFY2(wrong.isEmpty(), qPrintable(wrong.join('\n')));
    }

private Q_SLOTS:
    void nextFirings() { checkFirings("next.tsv", 1158); }
    void clockChanges() { checkFirings("daylight-saving.tsv", 165); }

    void invalidExpressionsAreRefusedByField() {
        const QRegularExpression place("in the (second|minute|hour|day of month|month|day of week|year) "
                                       "field|needs . (or 7 )?fields|macro");
        const auto rows = rowsOf("invalid.tsv");
        QCOMPARE(rows.size(), 62);
        for (const QStringList& row : rows) {
            REFUSED(Schedule::parse(row[1], parseDialect(row[0])), place);
        }
    }

    void withNoDialectARowMeansTheSameOrIsRefusedAsAmbiguous() {
        for (const QStringList& row : rowsOf("next.tsv")) {
            try {
                QCOMPARE(firings(Schedule::parse(row[1], {}, row[2]), row[3], 5), row[4]);
            } catch (const InputError& error) {
                QVERIFY2(error.message().contains("ambiguous"), error.what());
            }
        }
    }
};

SOLOCRON_TEST(TablesTest)

} // namespace solocron::test

#include "tables_test.moc"
