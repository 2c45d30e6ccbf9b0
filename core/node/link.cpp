#include "node/link.h"

#include "base/log.h"

namespace solocron::node {

Link::Link(Options given, std::function<void(const store::Told&)> told)
    : options(std::move(given)), store(options.redis, options.space),
      session(store, options.name, std::move(told)), historyLimit(options.historyLimit) {}

void Link::joined() {
    isJoined = true;
    hasEverJoined_ = true;
}

bool Link::fail(const void* duty) {
    try {
        throw;
    } catch (const redis::Error& error) {
        if (error.failure() == redis::Failure::Closed) {
            return false;
        }
        onRedisError();
        if (error.failure() == redis::Failure::Unreachable) {
            noteOutage(error.message());
        } else {
            noteProblem(duty, error.message(), error.failure() == redis::Failure::Denied);
        }
    } catch (const store::Refusal& refusal) {
        if (refusal.kind() != store::Refusal::Kind::Forgot) {
            noteProblem(duty, refusal.message(), refusal.kind() == store::Refusal::Kind::NewerFormat);
        } else if (std::exchange(isJoined, false)) {
            log::warning(refusal.message() + "; claims wait while the nodes put back what they know");
            isRestoring = true;
            isRecovering = true;
            mayClaim = false;
            onForgot();
        }
    } catch (const std::exception& error) {
        noteProblem(duty, error.what(), false);
    }
    return true;
}

void Link::heard() {
    if (!std::exchange(outage_, {}).isEmpty()) {
        log::info("Redis answers again");
    }
}

void Link::noteOutage(const QString& message) {
    mayClaim = false;
    if (std::exchange(outage_, message).isEmpty()) {
        log::warning("disconnected from Redis; nothing starts until it is back", {{"error", message}});
    }
}

void Link::noteProblem(const void* duty, const QString& message, bool isFatalAtStart) {
    if (isFatalAtStart && !hasEverJoined_) {
        onRefused(std::current_exception());
    } else if (std::ranges::find(problems_, message) == problems_.end()) {
        log::error("Redis refused a request; trying again", {{"error", message}});
    }
    problems_.insert(duty, message);
}

} // namespace solocron::node
