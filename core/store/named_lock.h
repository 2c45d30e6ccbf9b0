#pragma once

#include "job/job.h"
#include "redis/client.h"

namespace solocron::store {

/// Who a named lock's value says holds it.
struct LockHolder {
    QString node;
    /// Empty for a lock taken by `exec` or by a program.
    QString job;
    /// The run's fencing token or, with no job, any number that no other holder uses.
    qint64 token = 0;
};

/// Nothing for a value that another program wrote.
std::optional<LockHolder> parseLockHolder(const QByteArray& value);

/// What kept a run from taking its named lock.
struct LockRefusal {
    bool expires = true;
    /// The other job that held it, if one did.
    QString job;
};

/// The reason in the record of the skipped run, and the way back. Nothing for any other reason.
QString reasonFor(const QString& key, const LockRefusal& refusal);
std::optional<LockRefusal> refusalIn(const QString& reason);

/// One holder's claim on a key that other programs may share. Every call is safe to resend.
/// The lock must outlive its calls.
class NamedLock {
public:
    NamedLock(redis::Client& redis, LockSpec spec, const LockHolder& holder);

    const LockSpec& spec() const { return spec_; }

    /// False if someone else has the key. Once true, the key lasts `ttl` from when it was sent.
    Task<bool> take();
    /// Why the last take() was false.
    const LockRefusal& refusal() const { return refusal_; }
    /// False if the key is no longer ours.
    Task<bool> renew();
    /// Deletes the key if it is still ours, or lets it expire when `hold` ends.
    Task<> release();

    /// For a lock that another process of ours took this long ago.
    void assumeTaken(Duration ago) { takenAt_ = BootClock::now() - ago; }

private:
    Duration holdLeft() const;
    Task<bool> change(const char* action, Duration length);

    redis::Client& redis_;
    LockSpec spec_;
    QString job_;
    QByteArray value_;
    LockRefusal refusal_;
    BootTime takenAt_;
};

/// Deletes a string key only if it has this value, and says whether it did.
Task<bool> unlock(redis::Client* redis, QByteArray key, std::optional<int> db, QByteArray value);

} // namespace solocron::store
