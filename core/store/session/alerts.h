#pragma once

#include "store/session/node_session.h"

/// How a node gets alerts to send, and says how they went.
namespace solocron::store {

/// The oldest alert of a channel. lib/channels.lua says how channels are named.
struct Alert {
    QString channel;
    /// {id, event, at, run, reason}; for the cluster's targets also `job` or `node`. A ping has `firing`.
    QByteArray json;
    /// That of the job's definition in force.
    QString digest;

    /// A job's name, or "*" for the cluster.
    QString owner() const { return channel.section('/', 0, 0); }
    /// Nothing, a target's number or id, or "ping".
    QString place() const { return channel.section('/', 1); }
};

/// What came of one try to send an alert.
struct Attempt {
    /// Refused means that another try would be refused too.
    enum class Result { Delivered, Failed, Refused, Untried };

    Result result = Result::Untried;
    /// It holds no secret.
    QString error;
    /// Until the next try. After a failure, zero leaves that to Redis.
    Duration wait{};
};

struct AlertReport {
    Alert alert;
    Attempt attempt;
    /// What `status` calls the target, and what tells it from any other. Neither holds a secret.
    QString label;
    QString address;
};

/// A part of a firing, of a job with `ping`, has started or has had its last attempt.
struct PartNote {
    QString job;
    QString firing;
    int parts = 0;
    QString part;
    Outcome outcome = Outcome::Running;
};

struct AlertExchange {
    std::vector<AlertReport> reports;
    std::vector<PartNote> parts;
    /// As in the reply before.
    int skip = 0;
};

struct DueAlerts {
    std::vector<Alert> alerts;
    /// If set, there may be more: ask again with this.
    std::optional<int> skip;
};

Task<DueAlerts> exchangeAlerts(NodeSession* session, AlertExchange exchange);

} // namespace solocron::store
