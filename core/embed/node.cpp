#include "base/log.h"
#include "embed/boundary.h"
#include "embed/callback.h"
#include "embed/lock.h"
#include "embed/log.h"
#include "embed/node_thread.h"
#include "embed/options.h"
#include "embed/triggers.h"
#include "job/files/job_file.h"

#include <solocron/node.h>

#include <mutex>

namespace solocron {

class Node::Impl {
public:
    explicit Impl(const NodeOptions& options) : options_(embed::checkedOptions(options)) {}

    void add(const JobPtr& job, const std::shared_ptr<const run::Callback>& callback) {
        const std::scoped_lock lock(mutex_);
        if (thread_) {
            throw std::logic_error("add() must come before start()");
        }
        if (callbacks_.contains(job->name)) {
            throw InputError("job \"" + job->name + "\": the name is already taken");
        }
        jobs_.push_back(job);
        callbacks_.insert(job->name, callback);
    }

    void start() {
        const std::scoped_lock lock(mutex_);
        if (thread_) {
            throw std::logic_error("a node starts only once");
        }
        for (const QString& warning : checkJobSet(jobs_)) {
            log::warning(warning);
        }
        thread_.emplace(options_, jobs_, callbacks_);
        jobs_ = {};
        callbacks_ = {};
    }

    /// Null before start().
    embed::NodeThread* thread() {
        const std::scoped_lock lock(mutex_);
        return thread_ ? &*thread_ : nullptr;
    }

    embed::NodeThread& started() {
        embed::NodeThread* found = thread();
        if (!found) {
            throw std::logic_error("the node has not been started");
        }
        return *found;
    }

    std::optional<Lock> tryLock(const LockSpec& spec) {
        std::call_once(locksMade_, [this] { locks_ = std::make_shared<embed::LockThread>(options_.redis); });
        return embed::takeLock(locks_, spec, options_.name);
    }

    embed::Triggers& triggers() {
        std::call_once(triggersMade_, [this] { triggers_.emplace(options_); });
        return *triggers_;
    }

private:
    const node::Options options_;
    std::mutex mutex_;
    std::vector<JobPtr> jobs_;
    node::Node::Callbacks callbacks_;
    std::once_flag locksMade_;
    std::shared_ptr<embed::LockThread> locks_;
    std::once_flag triggersMade_;
    std::optional<embed::Triggers> triggers_;
    std::optional<embed::NodeThread> thread_;
};

Node::Node(std::string_view url) : Node(NodeOptions{.url = std::string(url)}) {}

Node::Node(const NodeOptions& options) {
    embed::quietenLogOnce();
    impl_ = embed::checkingInput([&] { return std::make_unique<Impl>(options); });
}

Node::~Node() {
    stop();
}

void Node::add(std::string_view name, std::string_view schedule, std::string_view options,
               Callable callable) {
    embed::checkingInput([&] {
        using embed::fromUtf8;
        const JobPtr job = callbackJob(fromUtf8(name), fromUtf8(schedule), fromUtf8(options));
        if (!callable) {
            throw InputError("job \"" + job->name + "\": the callable is empty");
        }
        impl_->add(job, embed::callbackFor(this, *job, std::move(callable)));
    });
}

void Node::start() {
    embed::checkingInput([this] { impl_->start(); });
}

bool Node::waitUntilReady(std::chrono::milliseconds timeout) {
    embed::NodeThread& thread = impl_->started();
    const std::shared_future<void> ended = thread.ended();
    const BootTime began = BootClock::now();
    while (!thread.whyNotReady().isEmpty()) {
        if (ended.wait_for(5ms) == std::future_status::ready) {
            ended.get();
            return false;
        }
        if (std::chrono::floor<Duration>(BootClock::now() - began) >= timeout) {
            return false;
        }
    }
    return true;
}

std::string Node::whyNotReady() const {
    embed::NodeThread* thread = impl_->thread();
    return thread ? thread->whyNotReady().toStdString() : "not started";
}

void Node::wait() {
    impl_->started().ended().get();
}

void Node::stop() {
    if (embed::NodeThread* thread = impl_->thread()) {
        thread->beginStop();
        if (!embed::isWorkerOf(this)) {
            thread->ended().wait();
        }
    }
}

TriggeredRun Node::trigger(std::string_view job, const TriggerOptions& options) {
    return embed::checkingInput(
        [&] { return impl_->triggers().trigger(embed::fromUtf8(job), {&options, 1}).front(); });
}

std::vector<TriggeredRun> Node::triggerMany(std::string_view job, const std::vector<TriggerOptions>& runs) {
    return embed::checkingInput([&] { return impl_->triggers().trigger(embed::fromUtf8(job), runs); });
}

bool Node::cancel(std::string_view job, std::string_view key) {
    return embed::checkingInput(
        [&] { return impl_->triggers().cancel(embed::fromUtf8(job), embed::fromUtf8(key)); });
}

std::optional<Lock> Node::tryLock(const LockOptions& options) {
    return embed::checkingInput([&] { return impl_->tryLock(embed::checkedLock(options)); });
}

} // namespace solocron
