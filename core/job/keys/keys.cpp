#include "job/keys/keys.h"

#include "job/keys/notify_keys.h"
#include "job/keys/table_keys.h"
#include "job/parameters.h"
#include "schedule/duration.h"
#include "schedule/wording.h"
#include "schedule/zone.h"

#include <QCryptographicHash>
#include <QtEndian>

namespace solocron {
namespace {

void readCommand(const Setting& command, Draft& draft) {
    draft.job.command.emplace();
    if (!command.json().isArray()) {
        draft.script = command.text();
        return;
    }
    for (const Setting& argument : command.items()) {
        draft.command.arguments += argument.scalar();
    }
    if (draft.command.arguments.value(0).isEmpty()) {
        command.refuse("must start with the program to run");
    }
}

QStringList readAfter(const Setting& after) {
    QStringList names = after.texts();
    for (const QString& name : names) {
        checkJobName(name, {"after"});
    }
    names.removeDuplicates();
    return names;
}

qint64 readOutputLimit(const Setting& output) {
    const QString written = output.scalar();
    const qint64 bytes = written.toLower() == "none" ? 0 : output.blaming([&] { return parseSize(written); });
    if (bytes > 16 << 20) {
        output.refuse("must be at most 16MiB");
    }
    return bytes;
}

void readSlowAfter(const Setting& slowAfter, Draft& draft) {
    draft.job.slowAfter = slowAfter.optionalDuration();
    draft.job.canBeSlow = draft.job.slowAfter.has_value();
}

std::optional<qint64> readMemoryLimit(const Setting& limit) {
    const QString written = limit.scalar();
    if (written.trimmed().toLower() == "none") {
        return {};
    }
    const qint64 bytes = limit.blaming([&] { return parseSize(written); });
    if (bytes < 1 << 20) {
        limit.refuse("must be at least 1MiB; a bare number is bytes");
    }
    return bytes;
}

QString readZoneName(const Setting& zone) {
    return zone.blaming([&] { return zoneNamed(zone.text()); });
}

namespace job_key_table {

using enum Secrecy;
using enum Timing;
using enum Scope;
using enum FalseMeans;

/// key_columns.h explains the columns. Those that decide digests and publicJson must not change for a key
/// that has been released.
constexpr auto rows = std::to_array<JobKey>({
    {"description", Stored, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.description = s.content(); }},
    {"tags", Stored, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.tags = s.texts(); }},
    {"schedule", Stored, SetsTimes, AnyJob, Droppable, [](const Job& j) { return !j.schedule.fixedDelay(); },
     [](const Setting& s, Draft& d) { d.expression = s.text(); }},
    {"dialect", Stored, SetsTimes, WithSchedule, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.dialect = Dialect(s.choice({"unix", "spring", "quartz"})); }},
    {"zone", Stored, SetsTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.zone = readZoneName(s); }},
    {"spread", Stored, SetsTimes, WithSchedule, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.spread = s.duration(); }},
    {"exclude", Stored, SetsTimes, WithSchedule, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.exclusions = s.texts(); }},
    {"shift", Stored, SetsTimes, WithSchedule, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.shift = Shift(s.choice({"none", "before", "after"})); }},
    {"after", Stored, NoTimes, AnyJob, Droppable, [](const Job& j) { return j.after.isEmpty(); },
     [](const Setting& s, Draft& d) { d.job.after = readAfter(s); }},
    {"same_node", Stored, NoTimes, AnyJob, IsFlag, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.sameNode = s.flag(); }},
    {"command", Stored, NoTimes, AnyJob, Droppable, alwaysPlain, readCommand},
    {"shell", Stored, NoTimes, WithCommand, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.shell = s.text(); }},
    {"stdin", Secret, NoTimes, WithCommand, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.command.input = s.content().toUtf8(); }},
    {"user", Stored, NoTimes, WithCommand, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.command.user = s.json().isDouble() ? s.scalar() : s.text(); }},
    {"dir", Stored, NoTimes, WithCommand, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.command.dir = s.text(); }},
    {"env", Secret, NoTimes, WithCommand, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.command.env = s.textMap(); }},
    {"env_file", Stored, NoTimes, WithCommand, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.command.envFile = s.text(); }},
    {"memory_limit", Stored, NoTimes, WithCommand, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.command.memoryLimit = readMemoryLimit(s); }},
    {"http", httpKeys, NoTimes, AnyJob, Droppable, alwaysPlain, readHttp},
    {"params", Stored, NoTimes, AnyJob, Droppable, [](const Job& j) { return j.params.empty(); },
     readParameters},
    {"timeout", Stored, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.timeout = s.optionalDuration(); }},
    {"kill_after", Stored, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.killAfter = s.duration(); }},
    {"lease", Stored, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.lease = s.duration(1s); }},
    {"on_lease_lost", Stored, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.onLeaseLost = OnLeaseLost(s.choice({"stop", "continue"})); }},
    {"lock", lockKeys, NoTimes, AnyJob, Droppable, alwaysPlain, readLock},
    {"group", groupKeys, NoTimes, AnyJob, Droppable, [](const Job& j) { return !j.group; }, readGroup},
    {"run_on", Stored, NoTimes, AnyJob, Droppable, [](const Job& j) { return j.runOn == RunOn::One; },
     [](const Setting& s, Draft& d) { d.job.runOn = RunOn(s.choice({"one", "all"})); }},
    {"shards", Stored, NoTimes, AnyJob, Droppable, [](const Job& j) { return j.shards <= 1; },
     [](const Setting& s, Draft& d) { d.job.shards = s.number(1, 256); }},
    {"labels", Stored, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.labels = s.textMap(); }},
    {"overlap", Stored, NoTimes, AnyJob, Droppable, [](const Job& j) { return j.overlap != Overlap::Allow; },
     [](const Setting& s, Draft& d) {
         d.job.overlap = Overlap(s.choice({"skip", "queue", "replace", "allow"}));
     }},
    {"catch_up", Stored, NoTimes, WithSchedule, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.catchUp = CatchUp(s.choice({"latest", "all"})); }},
    {"max_late", Stored, NoTimes, AnyJob, Droppable, [](const Job& j) { return j.maxLate >= plainLateness; },
     [](const Setting& s, Draft& d) {
         d.job.maxLate = s.duration(1ms);
         d.job.givesMaxLate = true;
     }},
    {"retries", Stored, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.retries = s.number(0, 100); }},
    {"retry_delay", Stored, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.retryDelay = s.duration(); }},
    {"rerun_lost", Stored, NoTimes, AnyJob, IsFlag, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.rerunLost = s.flag(); }},
    {"notify", notifyKeys, NoTimes, AnyJob, Droppable, alwaysPlain, readNotify},
    {"overdue_after", Stored, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.overdueAfter = s.optionalDuration(); }},
    {"deadline", Stored, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.deadline = s.optionalDuration(); }},
    {"slow_after", Stored, NoTimes, AnyJob, Droppable, alwaysPlain, readSlowAfter},
    {"ping", Secret, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.ping = s.url(); }},
    {"output", Stored, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.outputLimit = readOutputLimit(s); }},
    {"keep_runs", Stored, NoTimes, AnyJob, Droppable, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.keepRuns = s.number(1, 10'000); }},
});

} // namespace job_key_table

bool everyKeyAllowsPlain(const Job& job) {
    const auto allows = [&](const auto& key) { return key.allowsPlain(job); };
    return std::ranges::all_of(job_key_table::rows, [&](const JobKey& key) {
        return allows(key) && (key.members == nullptr || std::ranges::all_of(key.members(), allows));
    });
}

/// Every node and client, of any version, must arrive at the same offset.
Duration spreadOffset(const QString& name, Duration spread) {
    if (spread == 0ms) {
        return {};
    }
    const QByteArray hash = QCryptographicHash::hash(name.toUtf8(), QCryptographicHash::Sha256);
    const Duration offset(qFromBigEndian<quint64>(hash.constData()) % quint64(spread.count()));
    return spread > 1s ? std::chrono::floor<std::chrono::seconds>(offset) : offset;
}

Schedule scheduleOf(const Draft& draft) {
    const Schedule plain = Setting({"schedule"}, {}).blaming([&] {
        return Schedule::parse(draft.expression, draft.dialect, draft.zone);
    });
    const Schedule open = Setting({"exclude"}, {}).blaming([&] { return plain.excluding(draft.exclusions); });
    return Setting({"shift"}, {})
        .blaming([&] { return open.shifted(draft.shift); })
        .delayedBy(spreadOffset(draft.job.name, draft.spread));
}

} // namespace

const QStringList& jobKeys() {
    static const QStringList keys = [] {
        QStringList all;
        for (const JobKey& key : job_key_table::rows) {
            all += key.name;
        }
        return all;
    }();
    return keys;
}

const JobKey* findJobKey(const QString& name) {
    const qsizetype index = jobKeys().indexOf(name);
    return index < 0 ? nullptr : &job_key_table::rows.at(index);
}

void readKey(const Setting& setting, Draft& draft) {
    const JobKey* key = findJobKey(setting.key());
    if (key == nullptr) {
        setting.refuseAsUnknown(jobKeys());
    }
    key->read(setting, draft);
}

Draft readKeys(const QJsonObject& keys) {
    Draft draft;
    for (const Setting& setting : Setting({}, keys).members()) {
        readKey(setting, draft);
    }
    return draft;
}

void assemble(Draft& draft) {
    Job& job = draft.job;
    if (!draft.script.isEmpty()) {
        draft.command.arguments = {draft.shell, QStringLiteral("-c"), draft.script};
    }
    if (job.command) {
        job.command = draft.command;
    }
    if (job.lock) {
        job.lock->key = job.lock->key.isEmpty() ? job.name : job.lock->key;
        job.lock->ttl = job.lock->ttl == 0ms ? job.lease : job.lock->ttl;
    }
    completeNotify(job);
    if (!draft.expression.isEmpty()) {
        job.schedule = scheduleOf(draft);
    }
    job.isPlain = everyKeyAllowsPlain(job);
}

void checkJobName(const QString& name, const QStringList& path) {
    const QList<uint> characters = name.toUcs4();
    const bool isPlain = std::ranges::all_of(characters, [](char32_t c) {
        return QChar::isLetterOrNumber(c) || QChar::isMark(c) || c == '_' || c == '.' || c == ':' || c == '-';
    });
    if (!isPlain || characters.isEmpty() || characters.size() > 100) {
        throw KeyError(path,
                       inQuotes(name) + " cannot be a job's name: use 1 to 100 letters, digits, _ . : and -");
    }
}

} // namespace solocron
