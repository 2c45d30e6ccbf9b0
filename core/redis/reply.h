#pragma once

#include <QByteArray>
#include <QString>

#include <vector>

namespace solocron::redis {

/// A value from Redis. Reading it as another type gives 0 or empty, so odd data cannot crash a reader.
struct Reply {
    enum class Type { Nil, Integer, String, Array };

    Type type = Type::Nil;
    qint64 integer = 0;
    QByteArray bytes;
    std::vector<Reply> items;

    bool isNil() const { return type == Type::Nil; }
    /// An integer, or a string that holds one.
    qint64 number() const { return type == Type::String ? bytes.toLongLong() : integer; }
    QString text() const { return QString::fromUtf8(bytes); }
    /// Nil past the end.
    const Reply& operator[](size_t index) const {
        static const Reply nil;
        return index < items.size() ? items[index] : nil;
    }
};

} // namespace solocron::redis
