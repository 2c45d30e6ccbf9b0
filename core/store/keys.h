#pragma once

#include <QByteArray>
#include <QString>

namespace solocron::store {

/// The keys that C++ reads. The scripts build theirs in resources/lua/lib/1-keys.lua, and
/// docs/redis-keys.md describes them all.
class Keys {
public:
    explicit Keys(const QString& space) : prefix_("solocron:{" + space.toUtf8() + "}:") {}

    const QByteArray& prefix() const { return prefix_; }

    QByteArray meta() const { return prefix_ + "meta"; }
    QByteArray events() const { return prefix_ + "events"; }
    QByteArray changes() const { return prefix_ + "changes"; }

    QByteArray jobs() const { return prefix_ + "jobs"; }
    QByteArray cursors() const { return prefix_ + "cursors"; }
    QByteArray pauses() const { return prefix_ + "pauses"; }
    QByteArray waiting() const { return prefix_ + "waiting"; }
    QByteArray job(const QString& job) const { return named("job:", job); }
    QByteArray queue(const QString& job) const { return named("queue:", job); }
    QByteArray runs(const QString& job) const { return named("runs:", job); }
    QByteArray problems(const QString& job) const { return named("problems:", job); }
    QByteArray lease(const QString& suffix) const { return named("lease:", suffix); }
    QByteArray output(const QString& runId) const { return named("output:", runId); }

    QByteArray nodes() const { return prefix_ + "nodes"; }
    QByteArray drained() const { return prefix_ + "drained"; }
    QByteArray table(const QString& node) const { return named("table:", node); }
    QByteArray last(const QString& node) const { return named("last:", node); }
    QByteArray running(const QString& holder) const { return named("running:", holder); }
    QByteArray orders(const QString& holder) const { return named("orders:", holder); }
    QByteArray wake(const QString& holder) const { return named("wake:", holder); }

private:
    QByteArray named(const char* kind, const QString& name) const { return prefix_ + kind + name.toUtf8(); }

    QByteArray prefix_;
};

} // namespace solocron::store
