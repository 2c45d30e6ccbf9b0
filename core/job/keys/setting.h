#pragma once

#include "base/error.h"
#include "job/job.h"

#include <QJsonValue>

namespace solocron {

/// A fault in a job's keys. Whoever knows the file adds the line of `path`.
class KeyError : public InputError {
public:
    KeyError(QStringList path, const QString& message) : InputError(message), path(std::move(path)) {}

    /// Such as {"lock", "ttl"}; empty for the job as a whole.
    QStringList path;
};

class UnknownKey : public KeyError {
public:
    using KeyError::KeyError;
};

/// The key wants a number or a boolean, and has something else.
class NotLiteral : public KeyError {
public:
    using KeyError::KeyError;
};

/// What the URL of a proxy may start with, before the "://".
const QStringList& proxySchemes();

/// One key with its value. Each reader throws KeyError, and repeats no value that could be a secret.
class Setting {
public:
    Setting(QStringList path, QJsonValue value) : path_(std::move(path)), value_(std::move(value)) {}

    const QJsonValue& json() const { return value_; }
    const QString& key() const { return path_.last(); }

    /// Any string.
    QString content() const;
    /// A string that is not blank.
    QString text() const;
    /// A string, a whole number or a boolean, as text.
    QString scalar() const;
    bool flag() const;
    int number(int lowest, int highest) const;
    Duration duration(Duration shortest = {}) const;
    /// A duration above zero, or "none".
    std::optional<Duration> optionalDuration() const;
    /// The index of the value among these, in any letter case.
    qsizetype choice(const QStringList& choices) const;
    /// An http or https URL, which may hold ${NAME}.
    QString url() const;
    /// The same, or an smtp or smtps URL.
    QString targetUrl() const;
    /// The URL of a proxy, which may hold ${NAME}. None for `false`.
    std::optional<QString> proxyUrl() const;

    /// The members of an array. Any other value is a list of one.
    QList<Setting> items() const;
    QStringList texts() const;
    /// The keys of a table.
    QList<Setting> members() const;
    TextMap textMap() const;

    /// Runs `read`, and makes an InputError that it throws this key's.
    auto blaming(auto read) const {
        try {
            return read();
        } catch (const KeyError&) {
            throw;
        } catch (const InputError& error) {
            throw KeyError(path_, path_.join('.') + ": " + error.message());
        }
    }

    /// `complaint` follows the key's name: "must be true or false".
    [[noreturn]] void refuse(const QString& complaint) const;
    [[noreturn]] void refuseAsUnknown(const QStringList& known) const;

private:
    [[noreturn]] void refuseAsNotLiteral(const QString& complaint) const;

    QStringList path_;
    QJsonValue value_;
};

} // namespace solocron
