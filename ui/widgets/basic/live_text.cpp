#include "ui/widgets/basic/live_text.h"

#include <QGuiApplication>
#include <QLabel>

namespace solocron::ui {

void setLiveText(QLabel& label, const QString& text) {
    const bool isBeingSelected =
        label.underMouse() && QGuiApplication::mouseButtons().testFlag(Qt::LeftButton);
    const QString selected = label.selectedText();
    if (isBeingSelected || label.text() == text || !text.contains(selected)) {
        return;
    }
    const qsizetype start = label.selectionStart();
    label.setText(text);
    if (!selected.isEmpty()) {
        const qsizetype place = text.mid(start).startsWith(selected) ? start : text.indexOf(selected);
        label.setSelection(int(place), int(selected.size()));
    }
}

} // namespace solocron::ui
