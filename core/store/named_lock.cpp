#include "store/named_lock.h"

#include "store/arguments.h"
#include "store/scripts.h"

#include <QRegularExpression>

namespace solocron::store {
namespace {

/// Empty for the connection's own database, since a Cluster refuses SELECT.
QByteArray databaseArgument(const redis::Client& redis, std::optional<int> db) {
    return db == redis.settings().database() ? QByteArray() : argument(db);
}

} // namespace

std::optional<LockHolder> parseLockHolder(const QByteArray& value) {
    static const QRegularExpression form(R"(@solocron/([^/]*)/([^/]*)/(\d+)\z)");
    const auto match = form.match(QString::fromUtf8(value.right(2000)));
    if (!match.hasMatch()) {
        return {};
    }
    return LockHolder{match.captured(1), match.captured(2), match.captured(3).toLongLong()};
}

QString reasonFor(const QString& key, const LockRefusal& refusal) {
    const QString held = "the lock " + key + " was held";
    return !refusal.expires        ? held + " with no expiry"
           : refusal.job.isEmpty() ? held
                                   : held + " by the job " + refusal.job;
}

std::optional<LockRefusal> refusalIn(const QString& reason) {
    static const QRegularExpression form(
        R"(\Athe lock .* was held(?:( with no expiry)| by the job (\S+))?\z)",
        QRegularExpression::DotMatchesEverythingOption);
    const auto match = form.match(reason);
    if (!match.hasMatch()) {
        return {};
    }
    return LockRefusal{match.capturedLength(1) == 0, match.captured(2)};
}

NamedLock::NamedLock(redis::Client& redis, LockSpec spec, const LockHolder& holder)
    : redis_(redis), spec_(std::move(spec)), job_(holder.job),
      value_(QString("%1@solocron/%2/%3/%4")
                 .arg(spec_.value, holder.node, holder.job, QString::number(holder.token))
                 .toUtf8()) {}

Task<bool> NamedLock::take() {
    // `hold` counts from the reply, the latest that the key can have been taken.
    const bool isFirst = takenAt_ == BootTime();
    const bool taken = co_await change("take", std::max(spec_.ttl, isFirst ? spec_.hold : holdLeft()));
    if (taken && isFirst) {
        takenAt_ = BootClock::now();
    }
    co_return taken;
}

Task<bool> NamedLock::renew() {
    return change("keep", std::max(spec_.ttl, holdLeft()));
}

Task<> NamedLock::release() {
    co_await change("keep", holdLeft());
}

Duration NamedLock::holdLeft() const {
    if (takenAt_ == BootTime()) {
        return 0ms;
    }
    return std::max(0ms, std::chrono::ceil<Duration>(takenAt_ + spec_.hold - BootClock::now()));
}

Task<bool> NamedLock::change(const char* action, Duration length) {
    const QByteArrayList arguments{databaseArgument(redis_, spec_.db), action, value_, argument(length)};
    const redis::Reply reply = co_await runScript(&redis_, "node/lock", spec_.key.toUtf8(), arguments);
    if (!reply.items.empty()) {
        const QString job = parseLockHolder(reply[1].bytes).value_or(LockHolder()).job;
        refusal_ = {reply[0].number() != -1, job == job_ ? QString() : job};
        co_return false;
    }
    co_return reply.number() == 1;
}

Task<bool> unlock(redis::Client* redis, QByteArray key, std::optional<int> db, QByteArray value) {
    const QByteArrayList arguments{databaseArgument(*redis, db), "keep", value, "0"};
    const redis::Reply reply = co_await runScript(redis, "node/lock", key, arguments);
    co_return reply.number() == 1;
}

} // namespace solocron::store
