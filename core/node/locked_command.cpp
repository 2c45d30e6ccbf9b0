#include "node/locked_command.h"

#include "node/runs.h"

#include <QRandomGenerator>
#include <QSysInfo>

namespace solocron::node {
namespace {

constexpr QLatin1String lockedRunId("exec");
constexpr Duration lockRetryDelay = 100ms;

JobPtr lockedJob(const LockSpec& lock, const QStringList& arguments) {
    return std::make_shared<Job>(Job{.command = CommandSpec{arguments}, .lease = lock.ttl, .lock = lock});
}

store::LockHolder thisProcessAsHolder() {
    return {.node = QSysInfo::machineHostName(),
            .token = qint64(QRandomGenerator::system()->generate64() >> 11)};
}

/// Only the reply may have been lost, and a lock's calls are safe to resend.
template <typename Call>
auto resendIfUnanswered(const Call& call) {
    for (int resendsLeft = 2;; --resendsLeft) {
        try {
            return blockOn(call());
        } catch (const redis::Error& error) {
            if (error.failure() != redis::Failure::Unreachable || resendsLeft == 0) {
                throw;
            }
        }
        blockOn(sleepFor(3 * lockRetryDelay));
    }
}

} // namespace

LockedCommand::LockedCommand(const redis::Settings& redis, const LockSpec& lock, const QStringList& arguments)
    : job_(lockedJob(lock, arguments)), redis_(redis), lock_(redis_, lock, thisProcessAsHolder()) {}

LockedCommand::~LockedCommand() {
    redis_.close();
}

bool LockedCommand::take() {
    // A slow reply leaves too little of the ttl to start on, so the key is confirmed again.
    for (int attempt = 0; attempt < 3; ++attempt) {
        const bool isOurs = resendIfUnanswered([this] {
            confirmedAt_ = BootClock::now();
            return lock_.take();
        });
        if (!isOurs || BootClock::now() < confirmedAt_ + job_->lease / 2) {
            return isOurs;
        }
    }
    throw redis::Error(redis::Failure::Unreachable, "Redis takes more than half of the lock's ttl to answer");
}

run::Result LockedCommand::run() {
    runner_.emplace(run::LastWill(), [this](const QString&, run::Result result) {
        result_ = std::move(result);
        loop_.quit();
    });
    runner_->start(
        {.job = job_, .run = {.id = lockedRunId}, .deadline = trustedUntil(), .passThrough = true});
    renewal_.set(confirmedAt_ + renewalInterval(*job_));
    loop_.exec();
    renewal_.cancel();
    return *result_;
}

void LockedCommand::release() {
    resendIfUnanswered([this] { return lock_.release(); });
}

void LockedCommand::forwardSignal(int signal) {
    if (runner_) {
        runner_->forwardSignal(lockedRunId, signal);
    }
}

BootTime LockedCommand::trustedUntil() const {
    return confirmedAt_ + trustIn(job_->lease);
}

Task<> LockedCommand::renew() {
    const BootTime sent = BootClock::now();
    std::optional<bool> isOurs;
    try {
        isOurs = co_await lock_.renew();
    } catch (const redis::Error&) { // NOLINT(bugprone-empty-catch): tried again until the deadline
    }
    if (result_) {
        co_return;
    }
    if (!isOurs) {
        renewal_.set(BootClock::now() + lockRetryDelay);
    } else if (*isOurs) {
        confirmedAt_ = sent;
        runner_->extend(lockedRunId, trustedUntil());
        renewal_.set(sent + renewalInterval(*job_));
    } else {
        runner_->kill(lockedRunId, Outcome::Lost, "the key is gone, or someone else has it");
    }
}

} // namespace solocron::node
