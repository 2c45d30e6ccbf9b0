#pragma once

#include "base/error.h"

namespace solocron::client {

/// There is no job of this name. The message may suggest the name of another.
class UnknownJob : public InputError {
public:
    UnknownJob(QString name, const QString& message) : InputError(message), name_(std::move(name)) {}
    const QString& name() const { return name_; }

private:
    QString name_;
};

} // namespace solocron::client
