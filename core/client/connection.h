#pragma once

#include "base/task.h"
#include "redis/error.h"
#include "redis/settings.h"

namespace solocron::client {

using Settings = redis::Settings;
using Failure = redis::Failure;
using RedisError = redis::Error;

/// One namespace on one Redis.
struct Connection {
    Settings redis;
    /// Empty stands for "default", once the environment and the config file have had their say.
    QString space;
    /// The name that changes have in `events`. Empty: the user's and the host's.
    QString by;
};

/// Fills in what `given` leaves empty: from SOLOCRON_REDIS_URL and SOLOCRON_NAMESPACE, else from
/// solocron/config.toml in the user's config folder or /etc. The URL stays empty if nothing gives one.
/// The file's passwords and TLS settings go only to the file's own Redis. Throws InputError.
Connection resolveConnection(Connection given);

/// What the account may do.
struct Access {
    bool canOperate = true;
    /// If it cannot, why: a sentence for a tooltip.
    QString reason;

    bool operator==(const Access&) const = default;
};

struct ConnectionTest {
    enum class Verdict { Connected, WrongSettings, WrongAddress, WrongPassword, WrongCertificate, Refused };

    Verdict verdict = Verdict::Connected;
    /// A sentence for the user, for every verdict.
    QString message;
    Access access;
    qint64 jobs = 0;
};

/// Connects, reads and hangs up. It changes nothing and never throws.
Task<ConnectionTest> testConnection(Connection connection);

} // namespace solocron::client
