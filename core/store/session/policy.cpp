#include "store/session/policy.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include <array>

namespace solocron::store {
namespace {

/// Whether a node of release 0.1 would send the same.
bool isPlainWebhook(const NotifySpec& target) {
    return !target.isMail() && target.headers.isEmpty() && target.body.isEmpty() && target.tail == 0;
}

/// `notify` is the set of events that any target wants, and `targets` that of each. See lib/channels.lua.
void addTargets(QJsonObject& policy, const QList<NotifySpec>& targets) {
    if (targets.isEmpty()) {
        return;
    }
    QJsonObject ofAny;
    QJsonArray ofEach;
    for (const NotifySpec& target : targets) {
        QJsonObject events;
        for (const QString& event : target.on) {
            events.insert(event, true);
            ofAny.insert(event, true);
        }
        ofEach.append(events);
    }
    policy.insert("notify", ofAny);
    if (targets.size() > 1 || !isPlainWebhook(targets.first())) {
        policy.insert("targets", ofEach);
    }
}

} // namespace

Duration lateLimit(const Job& job) {
    // No claim is instant, so a max_late of zero means "not noticeably late".
    const Duration limit = job.maxLate > 0ms ? job.maxLate : 1s;
    return job.lock && job.lock->hold > 0ms ? std::min(limit, job.lock->hold) : limit;
}

QByteArray policyJson(const Job& job) {
    constexpr std::array overlapNames{"skip", "queue", "replace", "allow"};
    const auto ms = [](Duration length) { return qint64(length.count()); };
    QJsonObject policy{{"overlap", overlapNames.at(static_cast<size_t>(job.overlap))},
                       {"catch_up", job.catchUp == CatchUp::All ? "all" : "latest"},
                       {"max_late", ms(lateLimit(job))},
                       {"lease", ms(job.lease)},
                       {"keep", job.keepRuns},
                       {"retries", job.retries}};
    const auto addIf = [&](bool applies, const char* key, const QJsonValue& value) {
        if (applies) {
            policy.insert(key, value);
        }
    };
    QJsonObject defaults;
    for (const Parameter& parameter : job.params) {
        if (parameter.defaultValue) {
            defaults.insert(parameter.name, *parameter.defaultValue);
        }
    }
    addIf(job.retries > 0, "retry_delay", ms(job.retryDelay));
    addIf(job.rerunLost, "rerun_lost", true);
    addIf(job.runOn == RunOn::All, "all", true);
    addIf(job.shards > 1, "shards", job.shards);
    addIf(!job.after.isEmpty(), "after", QJsonArray::fromStringList(job.after));
    addIf(job.schedule.fixedDelay().has_value(), "delay", ms(job.schedule.fixedDelay().value_or(0ms)));
    if (job.group) {
        constexpr Duration longestWait = 7 * 24h;
        policy.insert("group", job.group->name);
        policy.insert("group_limit", job.group->limit);
        policy.insert("group_wait",
                      ms(job.givesMaxLate || lateLimit(job) < job.maxLate ? lateLimit(job) : longestWait));
    }
    addIf(!defaults.isEmpty(), "params", defaults);
    addIf(job.sameNode, "same_node", true);
    addIf(job.overdueAfter.has_value(), "overdue_after", ms(job.overdueAfter.value_or(0ms)));
    addTargets(policy, job.notify);
    return QJsonDocument(policy).toJson(QJsonDocument::Compact);
}

} // namespace solocron::store
