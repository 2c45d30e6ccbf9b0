#pragma once

#include "run/runner.h"

namespace solocron::run {

/// Keeps the head and the tail of a stream, at most `limit` bytes together.
class OutputBuffer {
public:
    explicit OutputBuffer(qint64 limit) : headLimit_(limit / 2), tailLimit_(limit - limit / 2) {}

    /// Before any append(): the stream began with this many bytes, which count as dropped.
    void skip(qint64 bytes);
    void append(QByteArrayView bytes);
    /// While nothing has been dropped, all of it is in the head.
    Output kept() const;
    /// What is kept, less an unfinished last character, if there is more than at the last call.
    std::optional<Output> fresh();

private:
    qint64 headLimit_;
    qint64 tailLimit_;
    QByteArray head_;
    QByteArray tail_;
    qint64 total_ = 0;
    qint64 seen_ = 0;
    bool lacksStart_ = false;
};

/// How much of the head will stay in it once bytes are dropped.
qsizetype lastingHeadSize(const Output& output, qint64 limit);

} // namespace solocron::run
