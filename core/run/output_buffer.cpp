#include "run/output_buffer.h"

#include <bit>

namespace solocron::run {
namespace {

constexpr qsizetype longestContinuation = 3;

/// In UTF-8: 1 for a byte that continues a character; 2 to 4, the character's length, for its first.
int leadingOnes(char byte) {
    return std::countl_one(static_cast<unsigned char>(byte));
}

void dropUnfinishedEnd(QByteArray& text) {
    for (qsizetype length = 1; length <= std::min(longestContinuation, text.size()); ++length) {
        if (const int ones = leadingOnes(text.at(text.size() - length)); ones != 1) {
            text.chop(ones > length ? length : 0);
            return;
        }
    }
}

void dropUnfinishedStart(QByteArray& text) {
    qsizetype length = 0;
    while (length < std::min(longestContinuation, text.size()) && leadingOnes(text.at(length)) == 1) {
        ++length;
    }
    text.remove(0, length);
}

} // namespace

void OutputBuffer::skip(qint64 bytes) {
    if (bytes > 0 && tailLimit_ > 0) {
        lacksStart_ = true;
        headLimit_ = 0;
        total_ = seen_ = bytes;
    }
}

void OutputBuffer::append(QByteArrayView bytes) {
    if (tailLimit_ == 0) {
        return;
    }
    total_ += bytes.size();
    const qsizetype forHead = std::min(bytes.size(), headLimit_ - head_.size());
    head_.append(bytes.first(forHead));
    tail_.append(bytes.last(std::min(bytes.size() - forHead, tailLimit_)));
    if (tail_.size() > 2 * tailLimit_) {
        tail_ = tail_.right(tailLimit_);
    }
}

Output OutputBuffer::kept() const {
    if (!lacksStart_ && total_ <= headLimit_ + tailLimit_) {
        return {.head = tail_.isEmpty() ? head_ : head_ + tail_};
    }
    Output output{.head = head_, .tail = tail_.right(tailLimit_)};
    dropUnfinishedEnd(output.head);
    dropUnfinishedStart(output.tail);
    output.dropped = total_ - output.head.size() - output.tail.size();
    return output;
}

std::optional<Output> OutputBuffer::fresh() {
    if (std::exchange(seen_, total_) == total_) {
        return std::nullopt;
    }
    Output output = kept();
    dropUnfinishedEnd(output.dropped > 0 ? output.tail : output.head);
    return output;
}

qsizetype lastingHeadSize(const Output& output, qint64 limit) {
    if (output.dropped > 0 || output.head.size() <= limit / 2) {
        return output.head.size();
    }
    const qsizetype before = std::max<qsizetype>(0, limit / 2 - longestContinuation);
    QByteArray end = output.head.sliced(before, limit / 2 - before);
    dropUnfinishedEnd(end);
    return before + end.size();
}

} // namespace solocron::run
