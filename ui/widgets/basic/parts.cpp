#include "ui/widgets/basic/parts.h"

#include "ui/models/text/words.h"
#include "ui/theme/theme.h"
#include "ui/widgets/basic/label.h"

namespace solocron::ui {
namespace {

/// Qt measures it without the style sheet's padding, and lets it shrink until digits are hidden.
class TimeField : public QDateTimeEdit {
public:
    QSize sizeHint() const override {
        return {fontMetrics().horizontalAdvance("0000-00-00 00:00:00") + 52,
                QDateTimeEdit::sizeHint().height()};
    }
    QSize minimumSizeHint() const override { return sizeHint(); }
};

} // namespace

QLabel* plainLabel(const QString& text) {
    return new Label(text);
}

QLabel* mutedLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setProperty("muted", true);
    return label;
}

QLabel* wrappedLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setWordWrap(true);
    label->setMinimumWidth(40);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    return label;
}

QLabel* titleLabel(const QString& text, double scale) {
    QLabel* label = plainLabel(text);
    label->setFont(scaledFont(label->font(), scale, true));
    label->setMinimumWidth(40);
    return label;
}

QLabel* captionLabel(const QString& text) {
    QLabel* label = mutedLabel(text.toUpper());
    QFont font = scaledFont(label->font(), 0.85, true);
    font.setLetterSpacing(QFont::AbsoluteSpacing, 0.6);
    label->setFont(font);
    return label;
}

QPlainTextEdit* codeView() {
    auto* view = new QPlainTextEdit;
    view->setReadOnly(true);
    view->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
    view->setUndoRedoEnabled(false);
    view->setFont(fixedFont());
    return view;
}

QDateTimeEdit* timeField(Instant time) {
    auto* field = new TimeField;
    field->setDisplayFormat("yyyy-MM-dd HH:mm:ss");
    field->setCalendarPopup(true);
    showInstant(*field, time);
    return field;
}

void showInstant(QDateTimeEdit& field, Instant time) {
    const QDateTime shown = shownTime(std::chrono::floor<std::chrono::seconds>(time));
    field.setTimeSpec(shown.timeSpec());
    field.setDateTime(shown);
}

Instant instantIn(const QDateTimeEdit& field) {
    return fromEpochMs(field.dateTime().toMSecsSinceEpoch());
}

QToolButton* actionButton(QAction* action, Qt::ToolButtonStyle style) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    button->setToolButtonStyle(style);
    button->setIconSize({style == Qt::ToolButtonIconOnly ? 16 : 22, 16});
    button->setFocusPolicy(Qt::TabFocus);
    return button;
}

QHBoxLayout* rowOf(std::initializer_list<QWidget*> widgets, QMargins margins) {
    auto* row = new QHBoxLayout;
    row->setContentsMargins(margins);
    row->setSpacing(8);
    for (QWidget* widget : widgets) {
        if (widget == nullptr) {
            row->addStretch(1);
        } else {
            row->addWidget(widget, qobject_cast<QLineEdit*>(widget) != nullptr ? 4 : 0);
        }
    }
    return row;
}

QHBoxLayout* headingRow(std::initializer_list<QWidget*> widgets) {
    QHBoxLayout* row = rowOf(widgets, {12, 7, 10, 7});
    row->addStrut(28);
    return row;
}

QVBoxLayout* tightColumn(QWidget* parent) {
    auto* column = new QVBoxLayout(parent);
    column->setContentsMargins({});
    column->setSpacing(0);
    return column;
}

} // namespace solocron::ui
