#include "ui/pages/frame/actions.h"

#include "ui/models/text/words.h"
#include "ui/theme/glyphs.h"

#include <QWidget>

namespace solocron::ui {

Actions::Actions(QWidget* window) : window_(window) {}

QAction* Actions::add(Operation operation, Glyph glyph, const Words& words) {
    auto* action = new QAction(iconOf(glyph), words.text, window_);
    action->setObjectName(words.name);
    action->setIconText(action->text().remove('&').remove("…"));
    action->setShortcut(QKeySequence(words.shortcut));
    action->setAutoRepeat(false);
    action->setData(dotted({words.purpose, action->shortcut().toString(QKeySequence::NativeText)}));
    window_->addAction(action);
    return all_[operation] = action;
}

void Actions::update(Session& session, const Selection& selection) const {
    for (const auto& [operation, action] : all_) {
        const Ruling ruling = rulingOn(operation, session, selection);
        action->setVisible(ruling.isOffered);
        action->setEnabled(ruling.allows());
        action->setToolTip(plainTip(ruling.allows() ? action->data().toString() : ruling.refusal));
    }
}

} // namespace solocron::ui
