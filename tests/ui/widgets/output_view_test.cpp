#include "ui/support/driving.h"
#include "ui/theme/theme.h"
#include "ui/widgets/output/output_view.h"

#include <QClipboard>
#include <QPlainTextEdit>
#include <QScreen>
#include <QScrollBar>
#include <QTemporaryDir>
#include <QTextBlock>

namespace solocron::ui {

using namespace test;

class OutputViewTest : public QObject {
    Q_OBJECT

    std::optional<OutputView> view_;

    QPlainTextEdit& text() { return shown<QPlainTextEdit>(*view_, "output"); }

    static QByteArray numberedLines(int count) {
        QByteArray bytes;
        for (int line = 0; line < count; ++line) {
            bytes += "line " + QByteArray::number(line) + '\n';
        }
        return bytes;
    }

private Q_SLOTS:
    void init() { view_.emplace().show(); }
    void cleanup() { view_.reset(); }

    void aNewPlaceholderReachesTheScreen() {
        const auto onScreen = [this] { return view_->screen()->grabWindow(view_->winId()).toImage(); };
        view_->reset("Loading…");
        QVERIFY(QTest::qWaitForWindowExposed(&*view_));
        QCoreApplication::processEvents();
        view_->repaint();
        const QImage before = onScreen();
        view_->setPlaceholder("Nothing printed yet.");
        waitFor("a repaint", [&] { return onScreen() != before; });
    }

    void anyBytesShowAsPlainText() {
        view_->setOutput("<b>bold</b> \x01red\xff\r\nnext");
        QCOMPARE(text().toPlainText(), "<b>bold</b> \\x01red\ufffd\nnext");
    }

    void coloursCarryOverPiecesAndFollowTheScheme() {
        const auto lastColour = [this] {
            QTextCursor cursor(text().document());
            cursor.movePosition(QTextCursor::End);
            return cursor.charFormat().foreground().color();
        };
        view_->setOutput("\x1b[3");
        view_->setOutput("\x1b[31m" + numberedLines(2000) + "10%\r99%");
        EVENTUALLY(text().toPlainText().endsWith("line 1999\n99%"));
        QVERIFY(text().toPlainText().startsWith("line 0\n"));
        QCOMPARE(lastColour(), colours().bad);
        chooseScheme(Scheme::Dark);
        EVENTUALLY(lastColour() == colours().bad);
        chooseScheme(Scheme::Light);
    }

    void noColourHidesText() {
        view_->setOutput("\x1b[38;2;255;255;255;48;2;255;255;255;8msecret");
        const QTextCharFormat format = text().document()->firstBlock().begin().fragment().charFormat();
        QVERIFY(format.background().color().lightness() - format.foreground().color().lightness() > 80);
    }

    void aProgressBarOfAnyLengthStaysOneLine() {
        view_->setOutput("start\n" + QByteArray("working\r").repeated(5000) + "\x1b[Kdone");
        EVENTUALLY(text().toPlainText() == "start\ndone");
    }

    void aMegabyteOnOneLineComesInPiecesAndWhole() {
        const QString line = QString("€").repeated(350'000);
        view_->setOutput(line.toUtf8());
        QVERIFY(text().document()->characterCount() < 10'000);
        EVENTUALLY(text().document()->characterCount() > line.size() &&
                   text().toPlainText().remove('\n') == line);
        QVERIFY(text().document()->firstBlock().length() < 2000);
    }

    void aCharacterThatWasCutShortIsMended() {
        const QByteArray bytes = "5 €\n";
        view_->setOutput(bytes.left(3));
        view_->setOutput(bytes);
        QCOMPARE(text().toPlainText(), "5 €\n");
        view_->setOutput("other");
        QCOMPARE(text().toPlainText(), "other");
        view_->reset({});
        QCOMPARE(text().toPlainText(), "");
    }

    void itFollowsUntilTheReaderScrollsBack() {
        QScrollBar* bar = text().verticalScrollBar();
        view_->setOutput(numberedLines(200));
        EVENTUALLY(bar->value() > 100 && bar->value() == bar->maximum());
        bar->triggerAction(QScrollBar::SliderPageStepSub);
        const int place = bar->value();
        view_->setOutput(numberedLines(400));
        QCOMPARE(bar->value(), place);
        click(*view_, "follow");
        QVERIFY(bar->value() > 300);
    }

    void searchFindsEachMatchAndWrapsRound() {
        view_->setOutput("an Error\nfine\nanother error\n");
        typeInto(*view_, "find", "error");
        for (const int line : {0, 2, 0}) {
            QCOMPARE(text().textCursor().blockNumber(), line);
            QCOMPARE(text().textCursor().selectedText().toLower(), "error");
            QCOMPARE(shown(*view_, "outputStatus").property("text"), line == 0 ? "1 of 2" : "2 of 2");
            QTest::keyClick(&shown(*view_, "find"), Qt::Key_Return);
        }
    }

    void copyAndSaveGiveTheOutputAsItWas() {
        const QTemporaryDir folder;
        view_->setOutput("a\tb \x1b[0m\n");
        click(*view_, "copyOutput");
        QCOMPARE(QApplication::clipboard()->text(), "a\tb \x1b[0m\n");
        click(*view_, "saveOutput");
        chooseFile(*view_, folder.filePath("saved.txt"));
        QCOMPARE(fileText(folder.filePath("saved.txt")), "a\tb \x1b[0m\n");
    }
};

SOLOCRON_TEST(OutputViewTest)

} // namespace solocron::ui

#include "output_view_test.moc"
