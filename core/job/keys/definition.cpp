#include "job/keys/definition.h"

#include "job/keys/hidden_digest.h"
#include "job/keys/keys.h"
#include "job/keys/notify_keys.h"
#include "job/keys/sharing.h"
#include "job/parameters.h"
#include "job/public_json.h"

#include <QCryptographicHash>
#include <QDir>
#include <QJsonDocument>

#include <pwd.h>

namespace solocron {
namespace {

QString whyNoShift(const QJsonObject& keys) {
    const QString word = keys[u"schedule"].toString().simplified().section(' ', 0, 0).toLower();
    if (word == u"@every" || word == u"@delay") {
        return "applies only to a cron expression or @at, which have a time of day to keep";
    }
    return keys.contains(u"exclude") ? QString() : "applies only to a job with exclude";
}

/// Why this key can have no effect on a job with these keys; empty if it can.
QString whyIdle(const QString& key, const QJsonObject& keys) {
    const JobKey* row = findJobKey(key);
    if (row == nullptr) {
        return {};
    }
    if (row->scope == Scope::WithCommand && !keys.contains(u"command")) {
        return "applies only to a job with a command";
    }
    if (key == u"shell" && keys[u"command"].isArray()) {
        return "applies only to a command that is one string; an array is run directly";
    }
    if (row->scope == Scope::WithSchedule && !keys.contains(u"schedule")) {
        return "applies only to a job with a schedule";
    }
    if (key == u"max_late" && !keys.contains(u"schedule") && !keys.contains(u"after") &&
        keys[u"run_on"].toString().compare(u"all", Qt::CaseInsensitive) != 0) {
        return "applies only to a job with a schedule, after or run_on = \"all\"";
    }
    if (key == u"shift") {
        return whyNoShift(keys);
    }
    if (key == u"retry_delay" && !keys.contains(u"retries")) {
        return "applies only to a job with retries";
    }
    if (key == u"same_node" && keys[key].toBool() && !keys.contains(u"after")) {
        return "applies only to a job with after";
    }
    return {};
}

QJsonValue merged(const QJsonValue& own, const QJsonValue& inherited) {
    if (!own.isObject() || !inherited.isObject()) {
        return own;
    }
    QJsonObject all = inherited.toObject();
    const QJsonObject members = own.toObject();
    for (auto member = members.begin(); member != members.end(); ++member) {
        all.insert(member.key(), merged(member.value(), all.value(member.key())));
    }
    return all;
}

void refuseIf(bool wrong, const char* key, const char* reason) {
    if (wrong) {
        throw KeyError(QString(key).split('.', Qt::SkipEmptyParts), reason);
    }
}

void checkWork(const Job& job, Work work) {
    refuseIf(work == Work::Callback && (job.command || job.http), job.http ? "http" : "command",
             "a job with a callback cannot also have command or http");
    refuseIf(work == Work::Own && !job.command && !job.http, "",
             "it has nothing to run; give it command or http");
    refuseIf(job.command && job.http, "http", "command and http cannot go together; make two jobs");
    refuseIf(job.http && job.http->url.isEmpty(), "http", "http needs a url");
    refuseIf(job.http && !job.http->body.isEmpty() &&
                 (job.http->method == "GET" || job.http->method == "HEAD"),
             "http.body", "a GET or HEAD request cannot have a body");
    checkNotify(job.notify);
}

void checkPlacement(const Job& job) {
    const bool onAll = job.runOn == RunOn::All;
    refuseIf(onAll && job.shards > 1, "shards",
             "shards cannot go with run_on = \"all\", which already makes one part for each node");
    refuseIf(job.lock && job.shards > 1, "lock",
             "lock cannot go with shards: only one part could hold the key");
    refuseIf(job.lock && onAll, "lock",
             "lock cannot go with run_on = \"all\": only one node could hold the key");
    refuseIf(job.lock && job.overlap == Overlap::Allow, "lock",
             "lock cannot go with overlap = \"allow\": only one run could hold the key");
    refuseIf(job.group && job.group->name.isEmpty(), "group", "group needs a name");
    refuseIf(job.sameNode && (onAll || job.shards > 1), "same_node",
             "same_node cannot go with shards or run_on = \"all\", which use several nodes");
}

void checkForIdleKeys(const QJsonObject& keys) {
    for (const QString& key : keys.keys()) {
        if (const QString reason = whyIdle(key, keys); !reason.isEmpty()) {
            throw KeyError({key}, key + ' ' + reason);
        }
    }
}

/// QJsonObject keeps its keys sorted, so the order that they were written in does not count.
QString digestOf(const QJsonObject& keys) {
    const QByteArray json = QJsonDocument(keys).toJson(QJsonDocument::Compact);
    return QString::fromLatin1(QCryptographicHash::hash(json, QCryptographicHash::Sha256).left(8).toHex());
}

QJsonObject timingKeysOf(const QJsonObject& keys) {
    QJsonObject timing;
    for (auto key = keys.begin(); key != keys.end(); ++key) {
        if (const JobKey* row = findJobKey(key.key()); row != nullptr && row->timing == Timing::SetsTimes) {
            timing.insert(key.key(), key.value());
        }
    }
    return timing;
}

/// Many system users have a home that does not exist, and cron still runs their jobs.
QString homeOf(const QString& user) {
    passwd entry{};
    passwd* found = nullptr;
    std::array<char, 16'384> buffer{};
    bool isNumber = false;
    if (const uid_t id = user.toUInt(&isNumber); isNumber) {
        getpwuid_r(id, &entry, buffer.data(), buffer.size(), &found);
    } else if (!user.isEmpty()) {
        getpwnam_r(user.toUtf8().constData(), &entry, buffer.data(), buffer.size(), &found);
    }
    const QString home = user.isEmpty() ? QDir::homePath() : QString::fromUtf8(found ? found->pw_dir : "");
    return QFileInfo(home).isDir() ? home : "/";
}

void anchor(QString& path, const QString& folder, const QString& user) {
    if (path == u"~" || path.startsWith(u"~/")) {
        path = QDir::cleanPath(homeOf(user) + '/' + path.mid(1));
    } else if (!path.isEmpty()) {
        path = QDir(folder).filePath(path);
    }
}

QStringList warningsAboutHold(const Job& job, const QJsonObject& keys, Instant now) {
    const auto first = job.schedule.first(now);
    if (!job.lock || job.lock->hold == 0ms || !first) {
        return {};
    }
    QStringList warnings;
    const auto second = job.schedule.fixedDelay() ? job.schedule.afterRun(*first) : job.schedule.next(*first);
    if (second && job.lock->hold > *second - *first) {
        warnings += "lock.hold is longer than the time between firings, so some will be skipped";
    }
    if (keys.contains(u"max_late") && job.maxLate > job.lock->hold) {
        warnings += "max_late is longer than lock.hold, which wins: a firing later than the hold is missed";
    }
    return warnings;
}

} // namespace

QJsonObject withDefaults(const QJsonObject& own, const QJsonObject& defaults) {
    QJsonObject keys = merged(own, defaults).toObject();
    for (const QString& key : own.keys()) {
        const JobKey* row = findJobKey(key);
        if (own[key] == false && row != nullptr && row->falseMeans == FalseMeans::Droppable) {
            keys.remove(key);
        }
    }
    if (keys.contains(u"command") && keys.contains(u"http") &&
        own.contains(u"command") != own.contains(u"http")) {
        keys.remove(own.contains(u"http") ? u"command" : u"http");
    }
    for (const QString& key : defaults.keys()) {
        if (!own.contains(key) && !whyIdle(key, keys).isEmpty()) {
            keys.remove(key);
        }
    }
    return keys;
}

JobPtr defineJob(const QString& name, const QJsonObject& keys, Work work, const QString& folder,
                 const Draft* defaults) {
    checkJobName(name);
    Draft draft = readKeys(keys);
    if (defaults != nullptr) {
        shareWithDefaults(draft, *defaults);
    }
    Job& job = draft.job;
    job.name = name;
    anchor(draft.command.dir, folder, draft.command.user);
    anchor(draft.command.envFile, folder, draft.command.user);
    assemble(draft);
    checkWork(job, work);
    checkForIdleKeys(keys);
    checkPlacement(job);
    checkForRequiredParameters(job, keys.contains(u"schedule"));
    job.digest = digestOf(keys);
    job.scheduleDigest = digestOf(timingKeysOf(keys));
    job.publicJson = publicJsonOf(keys, job);
    job.hiddenDigest = hiddenDigestOf(keys, job.publicJson);
    return std::make_shared<Job>(std::move(job));
}

QStringList warningsAbout(const Job& job, const QJsonObject& keys, Instant now) {
    QStringList warnings = job.schedule.warnings();
    if (warnings.isEmpty() && keys.contains(u"schedule") && !job.schedule.first(now)) {
        warnings += "the schedule never fires again";
    }
    if (const auto month = job.schedule.monthLostToExclusion(now); month && !keys.contains(u"shift")) {
        warnings +=
            QString::asprintf("%d-%02u has no firing, since its day is excluded; shift = \"before\" or "
                              "\"after\" moves the firing, and shift = \"none\" leaves it out",
                              int(month->year()), unsigned(month->month()));
    }
    if (job.schedule.dependsOnZone() && !keys.contains(u"zone")) {
        warnings +=
            "the schedule has a fixed hour but no zone, so it follows UTC; set zone, if only to \"UTC\"";
    }
    if (!job.overdueAfter && !job.deadline && namesEvent(keys[u"notify"], "overdue")) {
        warnings += "notify.on names overdue, which never happens without overdue_after or deadline";
    }
    return warnings + warningsAboutHold(job, keys, now);
}

} // namespace solocron
