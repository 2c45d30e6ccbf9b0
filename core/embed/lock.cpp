#include "embed/lock.h"

#include "embed/held_lock.h"

namespace solocron {

class Lock::Impl {
public:
    Impl(std::shared_ptr<embed::LockThread> locks, const LockSpec& spec, const QString& nodeName)
        : locks_(std::move(locks)) {
        locks_->thread.call(
            [&] { held_ = std::make_shared<embed::HeldLock>(*locks_->redis, spec, nodeName); });
    }

    ~Impl() {
        if (isTaken_) {
            locks_->thread.await([this] { return held_->release(); });
        }
        locks_->thread.call([this] { held_.reset(); });
    }

    Q_DISABLE_COPY_MOVE(Impl)

    bool take() {
        locks_->thread.await([this] { return takeOnThread(); });
        return isTaken_;
    }

    std::stop_token lost() const { return held_->lost(); }

private:
    Task<> takeOnThread() { isTaken_ = co_await held_->take(); }

    std::shared_ptr<embed::LockThread> locks_;
    std::shared_ptr<embed::HeldLock> held_;
    bool isTaken_ = false;
};

Lock::Lock(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
Lock::Lock(Lock&& other) noexcept = default;
Lock& Lock::operator=(Lock&& other) noexcept = default;
Lock::~Lock() = default;

std::stop_token Lock::stopToken() const {
    return impl_ ? impl_->lost() : std::stop_token();
}

namespace embed {

LockThread::LockThread(const redis::Settings& settings) {
    thread.call([&] { redis.emplace(settings); });
}

LockThread::~LockThread() {
    thread.call([this] {
        redis->close();
        redis.reset();
    });
}

std::optional<Lock> takeLock(const std::shared_ptr<LockThread>& locks, const LockSpec& spec,
                             const QString& nodeName) {
    auto lock = std::make_unique<Lock::Impl>(locks, spec, nodeName);
    if (!lock->take()) {
        return {};
    }
    return Lock(std::move(lock));
}

} // namespace embed
} // namespace solocron
