#include "run/output_buffer.h"
#include "support/main/suite.h"

namespace solocron::run {

class OutputTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void cutsBetweenCharactersAtEveryLimit() {
        const QByteArray text = QByteArray("a€é😀").repeated(5);
        for (qint64 limit = 1; limit <= text.size(); ++limit) {
            for (const qsizetype piece : {1, 7, 100}) {
                OutputBuffer buffer(limit);
                for (qsizetype at = 0; at < text.size(); at += piece) {
                    buffer.append(text.mid(at, piece));
                }
                const Output output = buffer.kept();
                const qint64 kept = output.head.size() + output.tail.size();
                QVERIFY(text.startsWith(output.head) && text.endsWith(output.tail));
                QVERIFY(output.head.isValidUtf8() && output.tail.isValidUtf8());
                QVERIFY(kept <= limit && kept >= limit - 6);
                QCOMPARE(kept + output.dropped, text.size());
            }
        }
    }

    void keepsBytesThatAreNotText() {
        OutputBuffer buffer(100);
        buffer.append(QByteArray(1000, '\x80'));
        QCOMPARE(buffer.kept().head.size(), 50);
        QCOMPARE(buffer.kept().tail.size(), 47);
    }

    void freshOutputWaitsForTheRestOfACharacter() {
        OutputBuffer buffer(100);
        QVERIFY(!buffer.fresh());
        buffer.append("a\xe2\x82");
        QCOMPARE(buffer.fresh()->head, "a");
        QVERIFY(!buffer.fresh());
        buffer.append("\xac");
        QCOMPARE(buffer.fresh()->head, "a€");
    }
};
SOLOCRON_TEST(OutputTest)

} // namespace solocron::run

#include "output_test.moc"
