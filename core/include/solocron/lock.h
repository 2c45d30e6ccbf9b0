#pragma once

#include <solocron/export.h>

#include <chrono>
#include <memory>
#include <optional>
#include <stop_token>
#include <string>

namespace solocron {

/// As in a job's `lock`.
struct LockOptions {
    std::string key{};
    /// What the stored value starts with.
    std::string value = "1";
    /// None: the connection's database.
    std::optional<int> db{};
    /// How long the key outlives a holder that has died. At least a second.
    std::chrono::milliseconds ttl = std::chrono::minutes(2);
    /// The key stays at least this long after it was taken.
    std::chrono::milliseconds hold{};
};

/// A named lock from Node::tryLock(), renewed in the background. It may outlive its node.
/// It excludes a job whose `lock` has the same key. It is not re-entrant, and has no fencing token.
class SOLOCRON_API Lock {
public:
    class Impl;
    explicit Lock(std::unique_ptr<Impl> impl);
    Lock(Lock&& other) noexcept;
    Lock& operator=(Lock&& other) noexcept;
    /// Frees the key, and waits for Redis to say so. In an outage, the key is left to expire.
    ~Lock();

    /// Asks the holder to stop: the key is gone, or could not be renewed and is about to expire.
    std::stop_token stopToken() const;

private:
    std::unique_ptr<Impl> impl_;
};

} // namespace solocron
