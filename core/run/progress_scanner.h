#pragma once

#include "job/run.h"

#include <QByteArray>

namespace solocron::run {

/// Finds the last "::progress" line of a stream that arrives in pieces. A line counts once it has ended.
class ProgressScanner {
public:
    void append(QByteArrayView bytes);
    /// Ends a last line that has no line break.
    void finish() { append("\n"); }
    /// Stands until the next such line.
    void set(RunProgress progress);
    std::optional<RunProgress> latest() const;

private:
    void consider(QByteArrayView line);

    /// The start of the line that has not ended yet.
    QByteArray unfinished_;
    /// What followed the marker.
    QByteArray latest_;
    std::optional<RunProgress> given_;
};

} // namespace solocron::run
