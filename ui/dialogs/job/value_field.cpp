#include "ui/dialogs/job/value_field.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace solocron::ui {
namespace {

using FieldKind = ValueField::Kind;

QString fieldText(FieldKind kind, const QJsonValue& value) {
    if (!value.isArray()) {
        return value.toVariant().toString();
    }
    return kind == FieldKind::Text
               ? QString::fromUtf8(QJsonDocument(value.toArray()).toJson(QJsonDocument::Compact))
               : value.toVariant().toStringList().join(", ");
}

/// Other text stays text, for the job's own checks to refuse.
QJsonValue numberOrText(const QString& text) {
    bool isNumber = false;
    const qint64 number = text.toLongLong(&isNumber);
    return isNumber ? QJsonValue(number) : QJsonValue(text);
}

QJsonArray itemsIn(FieldKind kind, const QString& text) {
    QJsonArray items;
    for (const QString& item : text.split(',')) {
        if (!item.trimmed().isEmpty()) {
            items.append(kind == FieldKind::Numbers ? numberOrText(item.trimmed()) : item.trimmed());
        }
    }
    return items;
}

} // namespace

ValueField::ValueField(Kind kind, const QJsonValue& value, const QString& placeholder,
                       const std::function<void()>& edited)
    : kind_(kind), given_(value) {
    const QString shown = fieldText(kind, value);
    if (kind == Kind::Lines || shown.contains('\n')) {
        auto* lines = new QPlainTextEdit(shown);
        lines->setTabChangesFocus(true);
        lines->setFixedHeight(3 * lines->fontMetrics().lineSpacing() + 12);
        QObject::connect(lines, &QPlainTextEdit::textChanged, lines, edited);
        widget_ = lines;
    } else {
        auto* line = new QLineEdit;
        line->setMaxLength(std::numeric_limits<int>::max());
        line->setText(shown);
        line->setCursorPosition(0);
        QObject::connect(line, &QLineEdit::textChanged, line, edited);
        widget_ = line;
    }
    widget_->setProperty("placeholderText", placeholder);
    givenText_ = text();
}

QString ValueField::text() const {
    const auto* line = qobject_cast<QLineEdit*>(widget_);
    if (line != nullptr) {
        return line->text();
    }
    // toPlainText() would change no-break spaces, and the editor does not keep how lines end.
    const QString given = given_.toString();
    const bool hasReturns = given.contains("\r\n") && given.count("\r\n") == given.count('\n');
    return static_cast<QPlainTextEdit*>(widget_)->document()->toRawText().replace(QChar::ParagraphSeparator,
                                                                                  hasReturns ? "\r\n" : "\n");
}

QJsonValue ValueField::value() const {
    const QString typed = text();
    if (typed == givenText_ && !given_.isUndefined()) {
        return given_;
    }
    if (kind_ == Kind::Exact) {
        return typed;
    }
    if (typed.trimmed().isEmpty()) {
        return QJsonValue::Undefined;
    }
    if (kind_ == Kind::Texts || kind_ == Kind::Numbers) {
        return itemsIn(kind_, typed);
    }
    if (given_.isArray() && typed.trimmed().startsWith('[')) {
        // A command that was an array must not reach a shell because a quote is missing. An empty one is
        // refused.
        return QJsonDocument::fromJson(typed.toUtf8()).array();
    }
    if (kind_ == Kind::Number) {
        return numberOrText(typed.trimmed());
    }
    // Space around a line is taken for a slip, unless the value came with some.
    const bool keepsSpace =
        qobject_cast<QLineEdit*>(widget_) == nullptr || givenText_ != givenText_.trimmed();
    return keepsSpace ? typed : typed.trimmed();
}

} // namespace solocron::ui
