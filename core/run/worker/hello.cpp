#include "run/worker/hello.h"

#include "base/text.h"
#include "job/keys/definition.h"
#include "job/keys/key_path.h"
#include "job/keys/notify_keys.h"
#include "job/keys/setting.h"
#include "run/execution.h"
#include "schedule/wording.h"

#include <QJsonArray>

#include <algorithm>

namespace solocron::run {
namespace {

QJsonValue literalOf(const QString& text) {
    const QString word = text.trimmed().toLower();
    bool isNumber = false;
    const qint64 number = word.toLongLong(&isNumber);
    if (word == u"true" || word == u"false") {
        return word == u"true";
    }
    return isNumber ? QJsonValue(number) : QJsonValue(text);
}

QJsonValue unquoted(const QJsonValue& value) {
    return forEachItem(
        value, [](const QJsonValue& item) { return item.isString() ? literalOf(item.toString()) : item; });
}

/// Properties files have only text, and only a key's reader knows whether it wants a number or a boolean.
void readUnquoting(QJsonObject keys, const std::function<void(const QJsonObject&)>& read) {
    for (;;) {
        try {
            read(keys);
            return;
        } catch (const NotLiteral& error) {
            if (std::exchange(keys, changedAt(keys, error.path, unquoted)) == keys) {
                throw KeyError(error.path, error.message().remove(", without quotes"));
            }
        }
    }
}

/// The member if it has that type; nothing if it is absent or null.
QJsonValue fieldOf(const QJsonObject& object, const char* name, QJsonValue::Type type, const char* kind) {
    QJsonValue value = object[QLatin1String(name)];
    if (value.type() != type && !value.isUndefined() && !value.isNull()) {
        throw InputError(QString("hello: %1 must be %2").arg(QLatin1String(name), QLatin1String(kind)));
    }
    return value;
}

QString textField(const QJsonObject& object, const char* name) {
    return fieldOf(object, name, QJsonValue::String, "text").toString();
}

QJsonArray listField(const QJsonObject& object, const char* name) {
    return fieldOf(object, name, QJsonValue::Array, "a list").toArray();
}

QJsonObject objectField(const QJsonObject& object, const char* name) {
    return fieldOf(object, name, QJsonValue::Object, "an object").toObject();
}

qint64 countField(const QJsonObject& object, const char* name) {
    constexpr double most = 1e15;
    return qint64(std::clamp(fieldOf(object, name, QJsonValue::Double, "a number").toDouble(), 0.0, most));
}

void addOfferedJob(Hello& hello, const QJsonObject& offered) {
    const QString name = textField(offered, "name");
    const QString subject = "job " + inQuotes(name) + ": ";
    try {
        if (hello.initialDelays.contains(name)) {
            throw InputError("the name is already taken");
        }
        readUnquoting(objectField(offered, "keys"), [&](const QJsonObject& own) {
            const QJsonObject keys = withDefaults(own, {});
            const JobPtr& job = hello.jobs.jobs.emplace_back(defineJob(name, keys, Work::Callback, {}));
            for (const QString& warning : warningsAbout(*job, keys, wallClock())) {
                hello.jobs.warnings += subject + warning;
            }
        });
        hello.initialDelays.insert(name, std::min<Duration>(Duration(countField(offered, "initial_delay_ms")),
                                                            std::chrono::years(100)));
    } catch (const InputError& error) {
        throw JobError(name, subject + printable(error.message()));
    }
}

QList<NotifySpec> clusterTargetsIn(const QJsonObject& cluster) {
    QList<NotifySpec> targets;
    try {
        readUnquoting(cluster, [&](const QJsonObject& keys) { targets = readClusterKeys(keys); });
    } catch (const KeyError& error) {
        throw InputError("cluster: " + printable(error.message()));
    }
    return targets;
}

Resumption resumptionOf(const QJsonObject& entry) {
    Resumption resumption = readTicket(textField(entry, "ticket"));
    resumption.printed = countField(entry, "printed");
    if (const QJsonObject stop = objectField(entry, "stop"); !stop.isEmpty()) {
        const Outcome named = outcomeNamed(textField(stop, "outcome"));
        const bool isOfStop = named == Outcome::TimedOut || named == Outcome::Cancelled;
        resumption.stop.emplace(isOfStop ? named : Outcome::Lost, failure(textField(stop, "reason")).reason);
    }
    return resumption;
}

} // namespace

Hello readHello(const QJsonObject& message) {
    if (const qint64 protocol = countField(message, "protocol"); protocol != workerProtocol) {
        throw InputError(
            QString("the application speaks worker protocol %1, and Solocron %2 speaks %3; install "
                    "a Solocron of the same release as the application's package")
                .arg(protocol)
                .arg(SOLOCRON_VERSION)
                .arg(workerProtocol));
    }
    Hello hello{.pid = message[u"pid"].toInt(),
                .password = textField(message, "password"),
                .sentinelPassword = textField(message, "sentinel_password"),
                .application = textField(message, "application"),
                .session = textField(message, "session")};
    for (const QJsonValueConstRef argument : listField(message, "arguments")) {
        if (!argument.isString()) {
            throw InputError("hello: each of arguments must be text");
        }
        hello.arguments += argument.toString();
    }
    for (const QJsonValueConstRef job : listField(message, "jobs")) {
        addOfferedJob(hello, job.toObject());
    }
    hello.jobs.warnings += checkJobSet(hello.jobs.jobs);
    hello.jobs.clusterNotify = clusterTargetsIn(objectField(message, "cluster"));
    for (const QJsonValueConstRef entry : listField(message, "resume")) {
        hello.resumed.push_back(resumptionOf(entry.toObject()));
    }
    if (hello.session.isEmpty() && !hello.resumed.empty()) {
        throw InputError("hello: resume needs the session of the last welcome");
    }
    return hello;
}

} // namespace solocron::run
