#include "ui/dialogs/help.h"

#include "ui/dialogs/dialog.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/buttons.h"
#include "ui/widgets/basic/parts.h"

#include <QFile>
#include <QPushButton>
#include <QRegularExpression>
#include <QSettings>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

namespace solocron::ui {
namespace {

/// Follows links within the manual, and opens nothing else.
class ManualView : public QTextBrowser {
public:
    ManualView() {
        setOpenLinks(false);
        document()->setDocumentMargin(16);
        connect(this, &QTextBrowser::anchorClicked, this, &ManualView::follow);
        connect(this, &QTextBrowser::sourceChanged, this, &ManualView::styleTables);
        follow(QUrl("dashboard.md"));
    }

    /// The pictures are of the window that the reader has open.
    QVariant loadResource(int type, const QUrl& url) override {
        static const QRegularExpression picture(R"(^!\[.*\)$)", QRegularExpression::MultilineOption);
        return QString::fromUtf8(QTextBrowser::loadResource(type, url).toByteArray()).remove(picture);
    }

private:
    void follow(const QUrl& link) {
        const QString page = ":/manual/" + (link.path().isEmpty() ? source().fileName() : link.path());
        if (link.isRelative() && QFile::exists(page)) {
            setSource(QUrl("qrc" + page));
            showHeading(link.fragment());
        }
    }

    void styleTables() {
        for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame)) {
                QTextTableFormat format = table->format();
                format.setBorderCollapse(true);
                format.setBorderBrush(colours().line);
                format.setCellPadding(4);
                format.setTopMargin(8);
                format.setBottomMargin(8);
                table->setFormat(format);
            }
        }
    }

    /// Qt makes no anchors for Markdown's headings.
    void showHeading(const QString& anchor) {
        static const QRegularExpression dropped(R"([^\w -])");
        for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
            if (block.blockFormat().headingLevel() > 0 &&
                block.text().toLower().remove(dropped).replace(' ', '-') == anchor) {
                moveCursor(QTextCursor::End);
                return setTextCursor(QTextCursor(block));
            }
        }
    }
};

class HelpDialog : public Dialog {
public:
    HelpDialog(QWidget* parent, const QString& heading, QWidget* content) : Dialog(parent, heading, "Close") {
        cluster_->hide();
        delete buttons_->button(QDialogButtonBox::Cancel);
        body_->addWidget(content);
    }

    QPushButton* addButton(const QString& text) {
        return buttons_->addButton(text, QDialogButtonBox::ResetRole);
    }
};

} // namespace

void showManual(QWidget* parent) {
    auto* view = named(new ManualView, "manual", "The manual");
    auto* dialog = new HelpDialog(parent, "Manual", view);
    QPushButton* back = dialog->addButton("&Back");
    back->setAutoDefault(false);
    back->setEnabled(false);
    QObject::connect(back, &QPushButton::clicked, view, &QTextBrowser::backward);
    QObject::connect(view, &QTextBrowser::backwardAvailable, back, &QPushButton::setEnabled);
    dialog->resize(QSize(860, 700).boundedTo(parent->size() - QSize(40, 40)));
    view->setFocus();
    dialog->show();
}

void showAbout(QWidget* parent) {
    const QString text =
        QString("Cron for a cluster: every node has the same jobs, and Redis decides which one runs each "
                "firing.\n\nVersion " SOLOCRON_VERSION ", on Qt %1\nSettings: %2")
            .arg(qVersion(), QSettings().fileName());
    (new HelpDialog(parent, "About Solocron", named(wrappedLabel(text), "aboutText")))->open();
}

} // namespace solocron::ui
