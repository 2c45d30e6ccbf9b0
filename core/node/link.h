#pragma once

#include "node/options.h"
#include "store/session.h"

#include <QHash>

namespace solocron::node {

/// A node's standing with Redis, which all of its duties share.
class Link {
public:
    Link(Options options, std::function<void(const store::Told&)> told);

    const Options options;
    store::Store store;
    store::Session session;

    /// It has the current epoch.
    bool isJoined = false;
    /// Redis forgot, and the node has not yet put everything back.
    bool isRestoring = false;
    /// Redis forgot, and some node may not yet have put everything back.
    bool isRecovering = false;
    /// Its last heartbeat allowed claims, and nothing has gone wrong since.
    bool mayClaim = false;
    /// The option, or less where Redis has little memory.
    qint64 historyLimit;

    std::function<void()> onForgot;
    std::function<void()> onRedisError;
    /// Redis will not have this node at all.
    std::function<void(std::exception_ptr)> onRefused;

    Instant now() const { return session.clock().now(); }
    BootTime when(Instant instant) const { return session.clock().when(instant); }

    bool hasEverJoined() const { return hasEverJoined_; }
    void joined();
    bool isAway() const { return !outage_.isEmpty(); }
    /// What keeps a duty from its work although Redis answers.
    QString problem() const { return problems_.isEmpty() ? QString() : *problems_.begin(); }

    /// Deals with the exception being handled. False if the node is closing.
    bool fail(const void* duty);
    void succeed(const void* duty) { problems_.remove(duty); }
    void heard();

private:
    void noteOutage(const QString& message);
    void noteProblem(const void* duty, const QString& message, bool isFatalAtStart);

    bool hasEverJoined_ = false;
    QString outage_;
    QHash<const void*, QString> problems_;
};

} // namespace solocron::node
