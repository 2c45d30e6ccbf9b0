#include "embed/callback.h"

#include "embed/sigpipe.h"

namespace solocron {

/// Only references, so that a run pays for no fact that it does not ask for.
struct RunContext::Impl {
    const Run& run;
    int shards;
    const std::stop_token& stop;
    const std::function<void(QByteArrayView)>& write;
};

std::string RunContext::job() const {
    return impl_.run.job.toStdString();
}

std::string RunContext::id() const {
    return impl_.run.id.toStdString();
}

std::string RunContext::node() const {
    return impl_.run.node.toStdString();
}

std::string RunContext::cause() const {
    return QString(nameOf(impl_.run.cause)).toStdString();
}

Instant RunContext::scheduledAt() const {
    return impl_.run.scheduledAt;
}

int RunContext::attempt() const {
    return impl_.run.attempt;
}

std::int64_t RunContext::fencingToken() const {
    return impl_.run.fencingToken.value_or(0);
}

int RunContext::shard() const {
    return impl_.run.shard.value_or(0);
}

int RunContext::shards() const {
    return impl_.shards;
}

std::map<std::string, std::string> RunContext::params() const {
    std::map<std::string, std::string> values;
    for (const auto& [name, value] : impl_.run.params.asKeyValueRange()) {
        values.emplace(name.toStdString(), value.toStdString());
    }
    return values;
}

std::string RunContext::key() const {
    return impl_.run.key.toStdString();
}

std::stop_token RunContext::stopToken() const {
    return impl_.stop;
}

void RunContext::write(std::string_view output) const {
    impl_.write(QByteArrayView(output.data(), qsizetype(output.size())));
}

namespace embed {
namespace {

thread_local const Node* workersNode = nullptr;

} // namespace

std::shared_ptr<const run::Callback> callbackFor(const Node* owner, const Job& job, Node::Callable callable) {
    return std::make_shared<const run::Callback>(
        [owner, shards = job.shards, callable = std::move(callable)](
            const Run& run, const std::stop_token& stop, const std::function<void(QByteArrayView)>& write) {
            if (!std::exchange(workersNode, owner)) {
                unblockSigpipe();
            }
            const RunContext::Impl facts{run, shards, stop, write};
            callable(RunContext(facts));
        });
}

bool isWorkerOf(const Node* node) {
    return workersNode == node;
}

} // namespace embed
} // namespace solocron
