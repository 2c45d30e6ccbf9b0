#pragma once

#include "base/error.h"
#include "base/time.h"

#include <QMap>

#include <optional>

namespace solocron {

/// What a trigger asks for.
struct Demand {
    QMap<QString, QString> params;
    /// When it may start: at a time, or this long from now on Redis's clock. With neither, or a time that
    /// has passed, at once.
    std::optional<Instant> at;
    std::optional<Duration> in;
    /// While a run with this key is queued or running, the trigger changes nothing and gives that run.
    std::optional<QString> key;
    /// Runs it even while the job is paused.
    bool force = false;
};

/// Bad input in one field of a request: "params", "params.NAME", "at", "in", "key" or "run".
class FieldError : public InputError {
public:
    FieldError(QString field, const QString& message) : InputError(message), field_(std::move(field)) {}
    const QString& field() const { return field_; }

private:
    QString field_;
};

} // namespace solocron
