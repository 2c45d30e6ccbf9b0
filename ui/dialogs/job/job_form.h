#pragma once

#include "ui/dialogs/job/entries_field.h"

#include <QTabWidget>

class QCheckBox;
class QFormLayout;
class QLineEdit;

namespace solocron::ui {

/// The fields of a job. The first tab has all that most jobs need.
class JobForm : public QTabWidget {
    Q_OBJECT

public:
    JobForm(const QString& name, QJsonObject keys);

    QLineEdit& nameField() const { return *name_; }
    /// The keys that it was given, with the changes. Those that it has no field for stay. Throws InputError.
    QJsonObject keys() const;

Q_SIGNALS:
    void edited();

private:
    using Kind = ValueField::Kind;

    /// A key, such as "timeout" or "lock.ttl", and how to read its field.
    struct Binding {
        QString path;
        std::function<QJsonValue()> read;
        QJsonValue atFirst;
    };

    QFormLayout& addPage(const QString& title, const QString& advice = {});
    void addJobPage();
    void addLimitsPage();
    void addHttpPage();
    void addLockPage();
    void addZone(QFormLayout& form);
    void addValue(QFormLayout& form, const QString& label, const QString& path, ValueField::Kind kind,
                  const QString& placeholder = {});
    /// The first choice is the key's default.
    void addChoice(QFormLayout& form, const QString& label, const QString& path,
                   std::initializer_list<std::pair<const char*, const char*>> choices);
    EntriesField* newEntries(const QString& path, const QList<EntriesField::Part>& parts);
    void bind(const QString& path, const std::function<QJsonValue()>& read);
    QJsonValue given(const QString& path) const;

    QJsonObject given_;
    QList<Binding> bindings_;
    QLineEdit* name_;
    QCheckBox* hasLock_;
};

} // namespace solocron::ui
