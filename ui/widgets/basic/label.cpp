#include "ui/widgets/basic/label.h"

#include "ui/models/text/words.h"
#include "ui/widgets/basic/painting.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QHelpEvent>
#include <QMenu>
#include <QToolTip>

namespace solocron::ui {

Label::Label(const QString& text) {
    setTextFormat(Qt::PlainText);
    setText(text);
}

bool Label::canGiveWay() const {
    return !wordWrap() && !text().isEmpty() && !text().contains('\n');
}

bool Label::isCutShort() const {
    return canGiveWay() && fontMetrics().horizontalAdvance(text()) > contentsRect().width() + 1;
}

QSize Label::minimumSizeHint() const {
    const QSize whole = QLabel::minimumSizeHint();
    return canGiveWay() ? whole.boundedTo({40, whole.height()}) : whole;
}

bool Label::event(QEvent* event) {
    if (event->type() == QEvent::ToolTip && toolTip().isEmpty() && isCutShort()) {
        QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainTip(text()), this);
        return true;
    }
    return QLabel::event(event);
}

void Label::paintEvent(QPaintEvent* event) {
    if (!isCutShort()) {
        return QLabel::paintEvent(event);
    }
    QPainter painter(this);
    paintText(painter, contentsRect(), text(), palette().color(foregroundRole()));
}

void Label::contextMenuEvent(QContextMenuEvent* event) {
    if (text().isEmpty()) {
        return event->ignore();
    }
    auto* menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    menu->addAction("&Copy", this, [shown = hasSelectedText() ? selectedText() : text()] {
        QGuiApplication::clipboard()->setText(shown);
    });
    menu->popup(event->globalPos());
}

} // namespace solocron::ui
