#pragma once

#include <solocron/lock.h>
#include <solocron/run_context.h>
#include <solocron/trigger.h>

#include <concepts>
#include <functional>
#include <map>
#include <vector>

namespace solocron {

/// The options of `solocron node`. Neither the environment nor config.toml is read.
/// Fields are only ever added at the end, and with a new SONAME.
struct NodeOptions {
    std::string url{};
    std::string namespaceName = "default";
    /// Empty: the host's name. A second live node of one name waits until the first is stopping.
    std::string name{};
    std::map<std::string, std::string> labels{};
    /// How many runs may go at once. Qt programs have `slots` as a macro.
    int slotCount = 256;
    /// How long stop() lets runs finish before it asks them to stop. None: for ever.
    std::optional<std::chrono::milliseconds> stopTimeout{};
    int minReplicas = 0;
    /// In bytes.
    std::int64_t historyLimit = std::int64_t(1) << 30;
    /// Where to serve probes and metrics, as [host]:port. Empty: nowhere.
    std::string listen{};

    std::string password{};
    std::string passwordFile{};
    std::string sentinelPasswordFile{};
    std::string tlsCa{};
    std::string tlsCert{};
    std::string tlsKey{};
    std::string tlsServerName{};
    std::string proxy{};
};

/// A node inside this program, on threads of its own. Any thread may call it.
class SOLOCRON_API Node {
public:
    /// Runs on a worker thread, perhaps on several at once. An exception is a failed run.
    using Callable = std::function<void(const RunContext&)>;

    explicit Node(std::string_view url);
    explicit Node(const NodeOptions& options);
    Node(const Node&) = delete;
    Node& operator=(const Node&) = delete;
    /// Calls stop().
    ~Node();

    /// Only before start(). With an empty `schedule` the job runs when triggered. `options` holds job keys
    /// as TOML, one a line, such as `lock = { key = "simpleTask:methodOne", db = 2 }`.
    void add(std::string_view name, std::string_view schedule, std::string_view options, Callable callable);

    /// For a callable that takes no argument.
    template <std::invocable F>
        requires(!std::invocable<F&, const RunContext&>)
    void add(std::string_view name, std::string_view schedule, std::string_view options, F callable) {
        add(name, schedule, options, [call = std::move(callable)](const RunContext&) mutable { call(); });
    }

    /// For a job with no options.
    template <typename F>
    void add(std::string_view name, std::string_view schedule, F callable) {
        add(name, schedule, {}, std::move(callable));
    }

    /// Only once. It returns at once; the node waits for Redis as long as it takes.
    void start();
    /// True once the node can claim firings; false if time runs out or it has stopped.
    /// Throws if Redis has refused the node, as for a wrong password, which ends it.
    bool waitUntilReady(std::chrono::milliseconds timeout);
    /// Empty if it is ready now.
    std::string whyNotReady() const;
    /// Returns once the node has stopped. Throws if Redis has refused it.
    void wait();
    /// Claims nothing more, and returns once the runs have ended; called by one of them, at once.
    void stop();

    /// Queues a run of any job in the namespace, and returns once Redis has it. The run waits its turn, and
    /// is never skipped for an overlap. It needs no start(), but some node must have stored the job. If it
    /// throws because Redis did not answer, the run may exist: give it a key, and it is safe to try again.
    TriggeredRun trigger(std::string_view job, const TriggerOptions& options = {});
    /// The same for many runs, several times faster, with an answer for each. Bad input queues none of them;
    /// after any other error, the first of them may exist.
    std::vector<TriggeredRun> triggerMany(std::string_view job, const std::vector<TriggerOptions>& runs);
    /// Drops the job's queued run with this key, or asks its running one to stop. False if there is none.
    bool cancel(std::string_view job, std::string_view key);

    /// Nothing if someone else has the key. Throws if Redis cannot tell. It needs no start().
    [[nodiscard]] std::optional<Lock> tryLock(const LockOptions& options);

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

} // namespace solocron
