#pragma once

#include <QJsonValue>
#include <QWidget>

#include <functional>

namespace solocron::ui {

/// Edits one value of a job file as text. Until the text changes, its value is exactly the one that it was
/// given, however that was spelled.
class ValueField {
public:
    enum class Kind {
        Text,
        /// Text of several lines, whose spaces count.
        Lines,
        /// Text whose spaces count, and which may be empty.
        Exact,
        Number,
        /// Lists, with commas between the items.
        Texts,
        Numbers,
    };

    /// Its widget must be given a parent, which then owns it.
    ValueField(Kind kind, const QJsonValue& value, const QString& placeholder,
               const std::function<void()>& edited);

    QWidget* widget() const { return widget_; }
    QString text() const;
    /// Undefined for no text.
    QJsonValue value() const;

private:
    Kind kind_;
    QJsonValue given_;
    QWidget* widget_;
    QString givenText_;
};

} // namespace solocron::ui
