#include "run/worker/channel.h"

#include "run/process/poller.h"

#include <QDeadlineTimer>
#include <QJsonDocument>

#include <fcntl.h>
#include <poll.h>

#include <array>

namespace solocron::run {
namespace {

/// The application can begin on this much while the node prepares the rest of a burst.
constexpr qsizetype earlyFlushBytes = 4 << 10;

Descriptor privateCopyOf(int number) {
    Descriptor copy = opened(fcntl(number, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "use the worker's channel");
    fcntl(copy.get(), F_SETFL, fcntl(copy.get(), F_GETFL) | O_NONBLOCK);
    return copy;
}

bool isReadyFor(const Descriptor& descriptor, short events, int milliseconds) {
    pollfd event{.fd = descriptor.get(), .events = events};
    return poll(&event, 1, milliseconds) > 0;
}

} // namespace

Channel::Channel(int input, int output)
    : input_(privateCopyOf(input)), output_(privateCopyOf(output)),
      readable_(input_.get(), QSocketNotifier::Read), writable_(output_.get(), QSocketNotifier::Write) {
    const Descriptor nothing = opened(open("/dev/null", O_RDWR | O_CLOEXEC), "open /dev/null");
    dup2(nothing.get(), input);
    dup2(nothing.get(), output);
    writable_.setEnabled(false);
    QObject::connect(&readable_, &QSocketNotifier::activated, &readable_, [this] { read(); });
    QObject::connect(&writable_, &QSocketNotifier::activated, &writable_, [this] { flush(); });
}

Channel::~Channel() {
    const QDeadlineTimer patience(1000);
    while (!unsent_.isEmpty() && isReadyFor(output_, POLLOUT, int(patience.remainingTime()))) {
        flush();
    }
}

void Channel::send(const char* type, QJsonObject fields) {
    fields.insert(u"type", type);
    const qsizetype before = unsent_.size();
    unsent_ += QJsonDocument(fields).toJson(QJsonDocument::Compact) + '\n';
    if (before < earlyFlushBytes && unsent_.size() >= earlyFlushBytes) {
        flush();
    } else {
        writable_.setEnabled(true);
    }
}

void Channel::flush() {
    const ssize_t written = write(output_.get(), unsent_.constData(), unsent_.size());
    if (written >= 0) {
        unsent_.remove(0, written);
    } else if (errno != EAGAIN && errno != EINTR) {
        unsent_.clear();
    }
    writable_.setEnabled(!unsent_.isEmpty());
}

bool Channel::hasUnread() const {
    return readable_.isEnabled() && isReadyFor(input_, POLLIN, 0);
}

void Channel::readRest() {
    // Bounded, since a child of the writer may have the channel too.
    for (int reads = 0; reads < 256 && hasUnread(); ++reads) {
        read();
    }
}

/// One read a turn, so that a flood of output holds up no renewal.
void Channel::read() {
    std::array<char, 64 << 10> buffer; // NOLINT(cppcoreguidelines-pro-type-member-init): read() fills it
    const ssize_t length = ::read(input_.get(), buffer.data(), buffer.size());
    if (length > 0) {
        takeLines({buffer.data(), length});
    } else if (length == 0 || (errno != EAGAIN && errno != EINTR)) {
        readable_.setEnabled(false);
        onClosed();
    }
}

void Channel::takeLines(QByteArrayView bytes) {
    while (!bytes.isEmpty()) {
        const qsizetype lineBreak = bytes.indexOf('\n');
        const QByteArrayView piece = lineBreak < 0 ? bytes : bytes.first(lineBreak);
        if (line_ && line_->size() + piece.size() > longestLine) {
            line_.reset();
            onGarbage(QString("line %1 is longer than %2MiB").arg(lineNumber_ + 1).arg(longestLine >> 20));
        } else if (line_) {
            line_->append(piece);
        }
        if (lineBreak < 0) {
            return;
        }
        bytes = bytes.sliced(lineBreak + 1);
        ++lineNumber_;
        if (const std::optional<QByteArray> line = std::exchange(line_, QByteArray())) {
            deliver(*line);
        }
    }
}

void Channel::deliver(const QByteArray& line) {
    if (QByteArrayView(line).trimmed().isEmpty()) {
        return;
    }
    QJsonParseError error;
    const QJsonObject message = QJsonDocument::fromJson(line, &error).object();
    if (const QJsonValue type = message[u"type"]; type.isString()) {
        onMessage(type.toString(), message);
    } else if (error.error == QJsonParseError::NoError) {
        onGarbage(QString("line %1 is no object with a type").arg(lineNumber_));
    } else {
        onGarbage(QString("line %1 is not JSON: %2").arg(lineNumber_).arg(error.errorString()));
    }
}

} // namespace solocron::run
