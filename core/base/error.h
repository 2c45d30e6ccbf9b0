#pragma once

#include <QString>

#include <stdexcept>

namespace solocron {

/// Something was refused or failed. The message is for the user. Exit status 1.
class Error : public std::runtime_error {
public:
    explicit Error(const QString& message) : std::runtime_error(message.toStdString()) {}
    QString message() const { return QString::fromUtf8(what()); }
};

/// Bad usage or input. The message names the file, line or option. Exit status 2.
class InputError : public Error {
public:
    using Error::Error;
};

} // namespace solocron
