#include "ui/dialogs/job/entries_field.h"

#include "base/error.h"

#include <QGridLayout>

namespace solocron::ui {

EntriesField::EntriesField(const QString& name, QList<Part> parts, const QJsonObject& entries,
                           std::function<void()> edited)
    : parts_(std::move(parts)), edited_(std::move(edited)), column_(new QVBoxLayout(new QWidget)) {
    setObjectName(name);
    setFocusPolicy(Qt::NoFocus);
    setWidgetResizable(true);
    column_->setContentsMargins({});
    column_->setSpacing(parts_.size() > 1 ? 14 : 6);
    column_->setAlignment(Qt::AlignTop);
    setWidget(column_->parentWidget());
    for (const QString& key : entries.keys()) {
        addRow(key, entries[key]);
    }
    addRow(QJsonValue::Undefined, QJsonValue::Undefined);
}

void EntriesField::addRow(const QJsonValue& name, const QJsonValue& entry) {
    constexpr int perLine = 3;
    auto* grid = new QGridLayout;
    grid->setSpacing(4);
    column_->addLayout(grid);
    QWidget* previous = rows_.empty() ? nullptr : rows_.back().parts.back().widget();
    int place = 0;
    const auto add = [&](ValueField::Kind kind, const QJsonValue& value, const QString& title) {
        ValueField field(kind, value, title, [this] { noteEdit(); });
        field.widget()->setObjectName(objectName() + '.' + title.section(' ', 0, 0).remove(',').toLower());
        field.widget()->setAccessibleName(title);
        const bool isLast = place == parts_.size();
        grid->addWidget(field.widget(), place / perLine, place % perLine, 1,
                        isLast ? perLine - place % perLine : 1);
        grid->setColumnStretch(place++ % perLine, 1);
        if (QWidget* before = std::exchange(previous, field.widget())) {
            setTabOrder(before, field.widget());
        }
        return field;
    };
    Row row{add(ValueField::Kind::Text, name, "Name"), {}};
    for (const Part& part : parts_) {
        row.parts.push_back(add(part.kind, part.key.isEmpty() ? entry : entry[part.key], part.title));
    }
    rows_.push_back(row);
}

void EntriesField::noteEdit() {
    if (!rows_.back().name.text().isEmpty()) {
        addRow(QJsonValue::Undefined, QJsonValue::Undefined);
    }
    edited_();
}

QJsonValue EntriesField::value() const {
    QJsonObject entries;
    for (const Row& row : rows_) {
        const QString name = row.name.value().toString();
        if (entries.contains(name)) {
            throw InputError(objectName() + " has " + name + " twice.");
        }
        QJsonObject table;
        for (qsizetype index = 0; index < parts_.size(); ++index) {
            table.insert(parts_[index].key, row.parts[index].value());
        }
        if (!name.isEmpty()) {
            entries.insert(name, parts_.first().key.isEmpty() ? row.parts.front().value() : table);
        }
    }
    return entries.isEmpty() ? QJsonValue(QJsonValue::Undefined) : entries;
}

} // namespace solocron::ui
