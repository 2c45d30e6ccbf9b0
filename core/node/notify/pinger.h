#pragma once

#include "node/holding/runs.h"
#include "run/http/http_client.h"
#include "store/session/alerts.h"

namespace solocron::node {

/// The request for a firing's "start", "success" or "fail". Throws Error for a variable that is not set.
run::HttpRequest pingRequest(const Job& job, const QString& firing, const QString& event);

/// Calls a job's `ping` URL as Healthchecks expects: one start and one verdict for each firing, with the same
/// `rid`. A ping is tried once: a monitor that hears nothing raises its own alarm.
class Pinger {
public:
    /// Takes a note for Redis, which alone sees all of a firing's parts. False if there is no room for it.
    using NotePart = std::function<bool(store::PartNote)>;

    /// `onIdle` is called when no ping is left, which may be while the pinger is being destroyed.
    Pinger(NotePart notePart, std::function<void()> onIdle)
        : notePart_(std::move(notePart)), onIdle_(std::move(onIdle)) {}

    void started(const HeldRun& held);
    void ended(const HeldRun& held, Outcome outcome);

    bool isIdle() const { return pending_.isEmpty(); }
    /// How many it had no room to send.
    qint64 dropped() const { return dropped_; }

private:
    void tell(const HeldRun& held, Outcome outcome);
    bool ping(const JobPtr& job, const QString& firing, const QString& event);
    Task<> sendInOrder(QString firing, JobPtr job);

    NotePart notePart_;
    std::function<void()> onIdle_;
    /// Firing → the events still to be sent, so that a verdict never overtakes its start.
    QHash<QString, QStringList> pending_;
    qint64 dropped_ = 0;
    // Last, so that its requests end while the rest still exists.
    run::HttpClient http_;
};

} // namespace solocron::node
