#include "support/main/suite.h"
#include "ui/models/text/terminal.h"

namespace solocron::ui {

class TerminalTest : public QObject {
    Q_OBJECT

    static Ink inkAfter(const QString& codes) {
        Terminal terminal;
        terminal.write("\x1b[" + codes + "mx");
        return terminal.openLine().last().ink;
    }

private Q_SLOTS:
    void itShowsWhatATerminalWould_data() {
        QTest::addColumn<QString>("printed");
        QTest::addColumn<QString>("shown");
        QTest::newRow("return") << "10% done\r99\r\nnext" << "99% done\nnext";
        QTest::newRow("erase to the end") << "long text\rok\x1b[K" << "ok";
        QTest::newRow("erase all") << "long\x1b[2K\x1b[1Gok" << "ok";
        QTest::newRow("backspace") << "a|\b/\b\b\b\b-" << "-/";
        QTest::newRow("tab") << "ab\tc" << "ab      c";
        QTest::newRow("a wide character") << "😀b\rx" << "xb";
        QTest::newRow("ended lines stay") << "failed\n\x1b[1A\x1b[2J\x1b[H\x1b[?25lfine" << "failed\nfine";
        QTest::newRow("title and clipboard") << "\x1b]0;title\aa\x1b]52;c;eA==\x1b\\b" << "ab";
        QTest::newRow("link") << "\x1b]8;;http://x\x1b\\text\x1b]8;;\x1b\\" << "text";
        QTest::newRow("never closed") << "\x1b]0;title\nnext\x1b[1\nlast" << "\nnext\nlast";
        QTest::newRow("character set") << "\x1b(Bok" << "ok";
        QTest::newRow("other controls") << "a\a\u2029" << "a\\x07\\u2029";
        QTest::newRow("far right") << "\x1b[999999999Cx" << QString(999, ' ') + 'x';
    }

    void itShowsWhatATerminalWould() {
        QFETCH(QString, printed);
        QTEST(plainOutput(printed.toUtf8()), "shown");
    }

    void itReadsEveryFormOfColour() {
        QVERIFY(inkAfter("1;31;104") == (Ink{.foreground = 1, .background = 12, .isBold = true}));
        QVERIFY(inkAfter("38;5;208;4") == (Ink{.foreground = 208, .isUnderlined = true}));
        for (const char* codes : {"38;2;1;2;3", "38:2:1:2:3", "38:2::1:2:3"}) {
            QVERIFY(inkAfter(codes) == Ink{.foreground = Ink::trueColour | 0x010203});
        }
        for (const char* codes : {"1;31;0", "31;39;7;27", "1;", "38", "58;5;1"}) {
            QVERIFY2(inkAfter(codes) == Ink(), codes);
        }
    }
};

SOLOCRON_TEST(TerminalTest)

} // namespace solocron::ui

#include "terminal_test.moc"
