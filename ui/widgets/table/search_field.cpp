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
    } else if (!leaves && !choosesRow) {
        QLineEdit::keyPressEvent(event);
    } else if (!choosesRow || table()->selectFirst()) {
        leave();
    } else if (isEnter && !text().trimmed().isEmpty()) {
        Q_EMIT unmatched(text().trimmed());
    }
}

} // namespace solocron::ui
