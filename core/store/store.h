#pragma once

#include "redis/client.h"
#include "store/keys.h"

#include <functional>

namespace solocron::store {

/// The newest stored format that this program understands.
inline constexpr int formatVersion = 1;

/// Throws InputError unless the name is up to `limit` letters, digits, `_`, `.`, `:` and `-`.
/// `what` names the option in the message.
void checkName(const QString& what, const QString& name, int limit = 100);

/// A script declined, for a reason that the caller may want to tell apart.
class Refusal : public Error {
public:
    enum class Kind {
        /// Redis was wiped, restarted or failed over since the node joined.
        Forgot,
        NewerFormat,
        /// The job, node or run does not exist.
        Unknown,
        Other,
    };
    Refusal(Kind kind, const QString& message) : Error(message), kind_(kind) {}
    Kind kind() const { return kind_; }

private:
    Kind kind_;
};

/// resources/lua/<name>.lua.
const redis::Script* script(const char* name);

/// Starts the call again, a few times, while Redis is unreachable. Only for calls that are safe to resend.
Task<redis::Reply> resending(std::function<Task<redis::Reply>()> call);

/// One namespace on one Redis.
class Store {
public:
    /// Throws InputError for a wrong namespace or wrong settings.
    Store(const redis::Settings& settings, const QString& space);

    redis::Client& redis() { return redis_; }
    const Keys& keys() const { return keys_; }
    const QString& space() const { return space_; }

    /// Runs resources/lua/<name>.lua. Throws Refusal or redis::Error, or Error if fewer than
    /// `minReplicas` replicas confirm its writes.
    Task<redis::Reply> run(const char* name, QByteArrayList arguments, int minReplicas = 0);

    /// The fields and values of a hash of any size, read in pages.
    Task<std::vector<std::pair<QByteArray, QByteArray>>> readHash(QByteArray key);

private:
    Task<redis::Reply> runReplicated(const char* name, QByteArrayList arguments, int minReplicas);

    QString space_;
    Keys keys_;
    redis::Client redis_;
};

} // namespace solocron::store
