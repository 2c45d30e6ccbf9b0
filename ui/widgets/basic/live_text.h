#pragma once

class QLabel;
class QString;

namespace solocron::ui {

/// For a label whose text is set again and again. What is selected in it stays selected: the new text is
/// taken if it still has those words, and else waits for a call after the selection has ended.
void setLiveText(QLabel& label, const QString& text);

} // namespace solocron::ui
