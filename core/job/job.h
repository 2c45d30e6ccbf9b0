#pragma once

#include "schedule/schedule.h"

#include <QMap>

namespace solocron {

using TextMap = QMap<QString, QString>;

struct CommandSpec {
    /// What is executed. A string command is already {shell, "-c", string}.
    QStringList arguments;
    QByteArray input;
    TextMap env;
    QString envFile;
    QString dir;
    QString user;
    /// In bytes, for all of its processes together.
    std::optional<qint64> memoryLimit;
};

/// The URLs, header values and body may hold ${NAME}.
struct HttpSpec {
    QString url;
    QString method = "GET";
    TextMap headers;
    QString body;
    /// The statuses that mean success. Empty: any 2xx.
    QList<int> expect;
    std::optional<QString> proxy;
    /// How many redirects are followed.
    int redirects = 0;
};

struct LockSpec {
    QString key;
    QString value = "1";
    std::optional<int> db;
    Duration ttl{};
    Duration hold{};
};

/// A target of alerts: a webhook or, with `to`, a mail server. All its texts but `on` may hold ${NAME}.
struct NotifySpec {
    QString url;
    /// The events that it wants, such as "failed".
    QStringList on;
    std::optional<QString> proxy;
    TextMap headers;
    /// JSON to send in place of the usual.
    QByteArray body;
    /// How many last lines of output it gets.
    int tail = 0;
    QString from;
    QStringList to;

    bool isMail() const { return !to.isEmpty(); }
    bool placesOutput() const { return body.contains("${SOLOCRON_OUTPUT}"); }
    bool operator==(const NotifySpec&) const = default;
};

/// A value that a trigger gives to a run.
struct Parameter {
    QString name;
    /// Without one, every trigger must give a value.
    std::optional<QString> defaultValue;
    /// Matches the whole value.
    std::optional<QString> pattern;
    QStringList choices;
    QString description;
};

struct GroupSpec {
    QString name;
    int limit = 1;
};

enum class RunOn { One, All };
enum class Overlap { Skip, Queue, Replace, Allow };
enum class CatchUp { Latest, All };
enum class OnLeaseLost { Stop, Continue };

/// A valid definition with its defaults filled in. With neither `command` nor `http`, it is a
/// callback of the program that embeds the node.
struct Job {
    QString name;
    /// 16 hexadecimal digits over the keys as written, [defaults] included.
    QString digest;
    /// The same over the keys that decide when it fires.
    QString scheduleDigest;
    /// The keys as written, as compact JSON, less what must not reach Redis: env, stdin, headers,
    /// bodies and URLs.
    QByteArray publicJson;
    /// Over the values that `publicJson` leaves out; 0 if there are none.
    quint32 hiddenDigest = 0;
    /// No key asks for more than one run for each firing, with nothing but a record after it. The key table
    /// says which values allow that.
    bool isPlain = false;

    /// With `zone`, `spread`, `exclude` and `shift` applied.
    Schedule schedule;
    std::optional<CommandSpec> command;
    std::optional<HttpSpec> http;
    /// Sorted by name.
    std::vector<Parameter> params;

    std::optional<Duration> timeout;
    Duration killAfter = 10s;
    Duration lease = 2min;
    OnLeaseLost onLeaseLost = OnLeaseLost::Stop;
    std::optional<LockSpec> lock;
    std::optional<GroupSpec> group;

    RunOn runOn = RunOn::One;
    int shards = 1;
    TextMap labels;

    Overlap overlap = Overlap::Skip;
    CatchUp catchUp = CatchUp::Latest;
    Duration maxLate = 1h;
    /// Only a `max_late` that the job gives ends the wait for a place in its group.
    bool givesMaxLate = false;
    int retries = 0;
    Duration retryDelay = 10s;
    bool rerunLost = false;
    QStringList after;
    bool sameNode = false;

    QList<NotifySpec> notify;
    std::optional<Duration> overdueAfter;
    std::optional<Duration> deadline;
    /// Only where the job gives one. Without it, the job's past runs say what is slow, unless `canBeSlow` is
    /// off.
    std::optional<Duration> slowAfter;
    bool canBeSlow = true;
    QString ping;

    /// Bytes of a run's output that are kept; 0 keeps none.
    qint64 outputLimit = 64 * 1024;
    int keepRuns = 100;

    QString description;
    QStringList tags;
};

/// The lease, or the lock's ttl if that is shorter: losing either ends a run.
inline Duration shortestLease(const Job& job) {
    return job.lock ? std::min(job.lease, job.lock->ttl) : job.lease;
}

using JobPtr = std::shared_ptr<const Job>;

} // namespace solocron
