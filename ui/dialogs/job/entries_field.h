#pragma once

#include "ui/dialogs/job/value_field.h"

#include <QJsonObject>
#include <QScrollArea>

class QVBoxLayout;

namespace solocron::ui {

/// Edits a table of a job file, such as `env`, as rows of fields. There is always an empty row for a new
/// entry, and an entry whose name is cleared is removed.
class EntriesField : public QScrollArea {
public:
    struct Part {
        /// Its key in the entry's own table; empty if the entry is this one value.
        QString key;
        QString title;
        ValueField::Kind kind;
    };

    /// A field is named like "env.name" or "params.default".
    EntriesField(const QString& name, QList<Part> parts, const QJsonObject& entries,
                 std::function<void()> edited);

    /// Undefined with no entries. Throws InputError if two have one name.
    QJsonValue value() const;

private:
    struct Row {
        ValueField name;
        std::vector<ValueField> parts;
    };

    void addRow(const QJsonValue& name, const QJsonValue& entry);
    void noteEdit();

    QList<Part> parts_;
    std::function<void()> edited_;
    QVBoxLayout* column_;
    std::vector<Row> rows_;
};

} // namespace solocron::ui
