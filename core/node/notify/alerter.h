#pragma once

#include "node/duty.h"
#include "node/membership/job_book.h"
#include "node/notify/outbox.h"

#include <QSet>

namespace solocron::node {

/// Sends the namespace's stored alerts to the targets in this node's own job files.
class Alerter {
public:
    Alerter(Link& link, const JobBook& book);

    /// Gives what the node's record should say of them.
    TextMap setClusterTargets(QList<NotifySpec> targets);
    /// False if too many wait for Redis.
    bool notePart(store::PartNote note);

    void look() { duty_.runSoon(); }
    bool isIdle() const { return held_.isEmpty() && parts_.empty() && !hasMore_ && !duty_.isBusy(); }

private:
    /// An alert, with the target that this node has for it.
    struct Delivery {
        store::AlertReport report;
        NotifySpec target;
        /// Null for the cluster's targets.
        JobPtr job;
        Notice notice;
    };

    Task<> exchange();
    void accept(const store::Alert& alert);
    std::optional<Delivery> deliveryOf(const store::Alert& alert, const JobPtr& job) const;
    void acceptPing(const store::Alert& alert, const JobPtr& job);
    Task<> send(Delivery delivery, Courier::Done done);
    void send(const std::function<Message()>& compose, const Courier::Done& done);
    /// What to call with the attempt.
    Courier::Done reporter(store::AlertReport report);

    Link& link_;
    const JobBook& book_;
    QList<NotifySpec> clusterTargets_;
    /// The channels whose alert this node has, until Redis has heard how it went.
    QSet<QString> held_;
    std::deque<store::AlertReport> reports_;
    std::deque<store::PartNote> parts_;
    int skip_ = 0;
    bool hasMore_ = false;
    Duty duty_;
    Outbox outbox_;
    // Last, so that its requests end while the rest still exists.
    Courier courier_;
};

} // namespace solocron::node
