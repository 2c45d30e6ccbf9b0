#pragma once

#include "run/process/descriptor.h"

#include <QJsonObject>
#include <QSocketNotifier>

#include <functional>
#include <optional>

namespace solocron::run {

/// Lines of JSON to and from an application. It never waits for the other side.
class Channel {
public:
    static constexpr qsizetype longestLine = 64 << 20;

    /// Takes the descriptors for itself: no child inherits them, and their numbers then lead to /dev/null.
    /// They may be the same. Throws Error if one is not open.
    Channel(int input, int output);
    /// Gives what is unsent a second to be read.
    ~Channel();
    Q_DISABLE_COPY_MOVE(Channel)

    std::function<void(const QString& type, const QJsonObject& message)> onMessage;
    /// A line was no message. It is not repeated, since it may hold a password.
    std::function<void(const QString& fault)> onGarbage;
    std::function<void()> onClosed;

    /// The messages of one turn of the event loop leave together.
    void send(const char* type, QJsonObject fields);
    bool hasUnread() const;
    /// Takes in what a writer that has exited left behind.
    void readRest();

private:
    void read();
    void takeLines(QByteArrayView bytes);
    void deliver(const QByteArray& line);
    void flush();

    Descriptor input_;
    Descriptor output_;
    QSocketNotifier readable_;
    QSocketNotifier writable_;
    /// The line that has not ended yet. None while one that is too long is passed over.
    std::optional<QByteArray> line_{std::in_place};
    qint64 lineNumber_ = 0;
    QByteArray unsent_;
};

} // namespace solocron::run
