#include "ui/widgets/table/search_field.h"

#include "ui/theme/glyphs.h"
#include "ui/widgets/table/table.h"

#include <QKeyEvent>

namespace solocron::ui {

SearchField::SearchField(const QString& title) {
    setObjectName("search");
    setAccessibleName(title);
    setPlaceholderText(title);
    setClearButtonEnabled(true);
    addAction(iconOf(Glyph::Search, Tone::Muted), LeadingPosition);
    setMaximumWidth(260);
    typing_.setSingleShot(true);
    typing_.setInterval(200ms);
    connect(&typing_, &QTimer::timeout, this, &SearchField::settled);
    connect(this, &QLineEdit::textChanged, this, [this] {
        waitingKey_.reset();
        typing_.start();
    });
}

void SearchField::setLoading(bool isLoading) {
    isLoading_ = isLoading;
    if (!isLoading && waitingKey_) {
        const bool isEnter = *std::exchange(waitingKey_, {});
        if (window()->focusWidget() == this && table() != nullptr) {
            chooseRow(isEnter);
        }
    }
}

void SearchField::chooseRow(bool isEnter) {
    if (typing_.isActive()) {
        typing_.stop();
        Q_EMIT settled();
    }
    if (isLoading_) {
        waitingKey_ = isEnter;
    } else if (table()->selectFirst()) {
        leave();
    } else if (isEnter && !text().trimmed().isEmpty()) {
        Q_EMIT unmatched(text().trimmed());
    }
}

Table* SearchField::table() const {
    return shownTables(*parentWidget()).value(0);
}

void SearchField::leave() {
    if (QWidget* below = table() != nullptr ? table() : parentWidget()->focusProxy()) {
        below->setFocus(Qt::TabFocusReason);
    } else {
        focusNextChild();
    }
}

void SearchField::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    const bool isEnter = key == Qt::Key_Return || key == Qt::Key_Enter;
    const bool choosesRow = table() != nullptr && (isEnter || key == Qt::Key_Down);
    // In a dialog, Escape goes on to close it.
    const bool leaves = key == Qt::Key_Down || (key == Qt::Key_Escape && !window()->isModal());
    if (key == Qt::Key_Escape && !text().isEmpty()) {
        clear();
    } else if (choosesRow) {
        chooseRow(isEnter);
    } else if (leaves) {
        leave();
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

} // namespace solocron::ui
