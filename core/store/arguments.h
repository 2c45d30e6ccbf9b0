#pragma once

#include "base/time.h"

#include <QByteArray>

#include <optional>

/// Values as the scripts read them.
namespace solocron::store {

inline QByteArray argument(Instant instant) {
    return QByteArray::number(epochMs(instant));
}

inline QByteArray argument(Duration length) {
    return QByteArray::number(qint64(length.count()));
}

inline QByteArray argument(int number) {
    return QByteArray::number(number);
}

template <typename T>
QByteArray argument(const std::optional<T>& value) {
    return value ? argument(*value) : QByteArray();
}

inline QByteArray flag(bool value) {
    return value ? QByteArrayLiteral("1") : QByteArrayLiteral("0");
}

} // namespace solocron::store
