#pragma once

#include "redis/client.h"

namespace solocron::store {

using Replies = std::vector<redis::Reply>;

/// A command on one key, which is its first argument.
redis::Command commandOn(const char* name, const QByteArray& key, const QByteArrayList& rest = {});

/// A key holds another type than its command expects.
class WrongTypeError : public Error {
public:
    using Error::Error;
};

/// What to do where a key holds another type than its command expects.
enum class WrongType { Throw, GiveNil };

/// Sends the commands in windows, so that Redis is never held and latency is paid once a window.
/// Throws redis::Error, or a WrongTypeError that names the key.
Task<Replies> pipeline(redis::Client* redis, std::vector<redis::Command> commands,
                       WrongType wrongType = WrongType::Throw);

/// The same for one command.
Task<redis::Reply> ask(redis::Client* redis, redis::Command command);

/// Every item of each key, with HSCAN, SSCAN or ZSCAN. An item may come twice.
Task<std::vector<QByteArrayList>> scanEach(redis::Client* redis, const char* scan, QByteArrayList keys,
                                           WrongType wrongType = WrongType::Throw);

} // namespace solocron::store
