#include "ui/theme/theme.h"
#include "ui/widgets/basic/buttons.h"
#include "ui/widgets/basic/label.h"
#include "ui/window/dashboard.h"
#include "ui/window/one_node_suite.h"

#include <QAbstractSpinBox>
#include <QLineEdit>
#include <QMenu>
#include <QMenuBar>
#include <QTextBlock>
#include <QTextBrowser>

namespace solocron::ui {

using namespace test;

class FitTest : public OneNodeSuite {
    Q_OBJECT

    /// What is left of 1920×1080 at scale 2, after a panel and a title bar.
    static constexpr QSize smallScreen{940, 490};

    static QString longName() { return QString("每日结算报表").repeated(15); }

    QString jobs() const override {
        return QString(
                   "[jobs.'%1']\nschedule = '0 0 1 1 *'\ncommand = 'echo broken; exit 1'\ndescription = '%1'")
            .arg(longName());
    }

    static void checkFits(const QWidget& window) {
        QCoreApplication::processEvents();
        QVERIFY2(
            window.size().boundedTo(smallScreen) == window.size(),
            qPrintable(
                QString("%1 is %2×%3").arg(window.windowTitle()).arg(window.width()).arg(window.height())));
        for (const QLabel* label : window.findChildren<QLabel*>()) {
            QFont unkerned = label->font();
            unkerned.setKerning(false);
            const int drawn = QFontMetrics(unkerned).horizontalAdvance(label->text().remove('&'));
            QVERIFY2(!label->isVisible() || label->buddy() == nullptr || label->width() >= drawn,
                     qPrintable(label->text()));
        }
        for (const QAbstractSpinBox* field : window.findChildren<QAbstractSpinBox*>()) {
            const auto* line = field->findChild<QLineEdit*>();
            QVERIFY2(!field->isVisible() ||
                         line->width() >= line->fontMetrics().horizontalAdvance(line->text()) + 4,
                     qPrintable(field->objectName()));
        }
    }

private Q_SLOTS:
    void everyPageAndDialogFitsASmallScreen() {
        MainWindow& window = desk_->window;
        window.resize(smallScreen);
        desk_->selectJob(longName());
        desk_->clickAction("trigger");
        const client::JobStatus* job = window.session().jobs().find(longName());
        EVENTUALLY(job->failing);
        QVERIFY(static_cast<Label&>(shown<QLabel>(window, "jobTitle")).isCutShort());
        window.dashboard().showRun(Run(*job->last));
        for (QAction* page : window.dashboard().pageActions()) {
            page->trigger();
            checkFits(window);
        }
        desk_->selectJob(longName());
        for (const char* name : {"triggerWith", "backfill", "pause", "newJob", "searchEverywhere", "about"}) {
            desk_->action(name).trigger();
            checkFits(desk_->dialog());
            desk_->dialog().reject();
        }
        window.launcher().close();
        checkFits(window);
    }

    void aHealthyClusterOpensWithNoMoreControlsThanTheFirstRelease() {
        // Four menus, six actions, the connection, six pages, five counts and the search.
        constexpr qsizetype ofFirstRelease = 23;
        desk_->awaitText("verdict", "Everything is fine");
        // One more for the verdict, which can be clicked.
        qsizetype controls = desk_->window.menuBar()->actions().size() + 1;
        for (const QWidget* widget : desk_->window.findChildren<QWidget*>()) {
            const bool isControl = widget->inherits("QAbstractButton") || widget->inherits("QLineEdit") ||
                                   widget->inherits("QComboBox") || widget->inherits("QTabBar");
            controls += int(isControl && widget->isVisible() && !widget->parent()->inherits("QLineEdit"));
        }
        QVERIFY2(controls <= ofFirstRelease, qPrintable(QString::number(controls)));
    }

    void aDarkMenuHasNoLightEdge() {
        chooseScheme(Scheme::Dark);
        QMenu menu;
        menu.addAction("Item");
        const QImage picture = menu.grab().toImage();
        chooseScheme(Scheme::Light);
        for (const QPoint& edge :
             {QPoint(0, 5), {5, 0}, {picture.width() - 1, 5}, {5, picture.height() - 1}}) {
            QVERIFY(picture.pixelColor(edge).lightness() < 70);
        }
    }

    void oneIsSingular() {
        CountChip chip({}, "silent nodes");
        chip.setCount(1);
        QCOMPARE(chip.text(), "1 silent node");
        chip.setCount(2);
        QCOMPARE(chip.text(), "2 silent nodes");
    }

    void helpShowsTheManualAndTheVersion() {
        desk_->pressShortcut("help");
        auto& manual = shown<QTextBrowser>(desk_->window, "manual");
        QVERIFY(manual.toPlainText().startsWith("The dashboard"));
        Q_EMIT manual.anchorClicked(QUrl("job-files.md#defaults"));
        QCOMPARE(manual.textCursor().block().text(), "Defaults");
        manual.window()->close();
        desk_->action("about").trigger();
        desk_->awaitText("aboutText", "Version " SOLOCRON_VERSION);
    }
};

SOLOCRON_TEST(FitTest)

} // namespace solocron::ui

#include "fit_test.moc"
