#include "node/link.h"

#include "base/log.h"

namespace solocron::node {

Link::Link(Options given, store::Notices notices)
    : options(std::move(given)), store(options.redis, options.space), bulkStore(options.redis, options.space),
      session(store, bulkStore, options.name, std::move(notices), options.holder),
      historyLimit(options.historyLimit) {
    phase.onChange([this](Phase, Phase) { waiters.wakeAll(); });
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
        noteRefusal(duty, refusal);
    } catch (const std::exception& error) {
        noteProblem(duty, error.what(), false);
    }
    return true;
}

void Link::observeDenial(const QString& denial) {
    denial.isEmpty() ? succeed(this) : noteProblem(this, denial, false);
}

void Link::redisAnswered() {
    if (!std::exchange(outage_, {}).isEmpty()) {
        log::info("Redis answers again");
        waiters.wakeAll();
    }
}

void Link::noteOutage(const QString& message) {
    phase.claimsStopped();
    if (std::exchange(outage_, message).isEmpty()) {
        log::warning("disconnected from Redis; nothing starts until it is back", {{"error", message}});
        waiters.wakeAll();
    }
}

void Link::noteRefusal(const void* duty, const store::Refusal& refusal) {
    using Kind = store::Refusal::Kind;
    if (refusal.kind() == Kind::BulkFailed) {
        onRedisError();
        if (!isAway() && BootClock::now() >= bulkFailureLoggedUntil_) {
            bulkFailureLoggedUntil_ = BootClock::now() + 1min;
            log::warning("output, alerts and changed jobs are delayed; trying again",
                         {{"error", refusal.message()}});
        }
    } else if (refusal.kind() == Kind::Forgot && phase.isJoined()) {
        log::warning(refusal.message() + "; claims wait while the nodes put back what they know");
        phase.redisForgot();
    } else if (refusal.kind() != Kind::Forgot && refusal.kind() != Kind::Later) {
        noteProblem(duty, refusal.message(), refusal.kind() == Kind::NewerFormat);
    }
}

void Link::noteProblem(const void* duty, const QString& message, bool isFatalAtStart) {
    if (isFatalAtStart && !phase.hasEverJoined()) {
        onRefused(std::current_exception());
    } else if (std::ranges::find(problems_, message) == problems_.end()) {
        log::error("Redis refused a request; trying again", {{"error", message}});
    }
    problems_.insert(duty, message);
}

} // namespace solocron::node
