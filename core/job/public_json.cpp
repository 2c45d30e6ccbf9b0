#include "job/public_json.h"

#include "job/keys/keys.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace solocron {
namespace {

QJsonObject storedMembersOf(const QJsonObject& table, MemberKeys members) {
    QJsonObject stored;
    for (const MemberKey& member : members) {
        const QLatin1String name(member.name);
        if (member.secrecy == Secrecy::Stored && table.contains(name)) {
            stored.insert(name, table[name]);
        }
    }
    return stored;
}

/// For a table, or a list of them.
QJsonValue storedPartOf(const QJsonValue& value, MemberKeys members) {
    if (!value.isArray()) {
        return storedMembersOf(value.toObject(), members);
    }
    QJsonArray tables;
    for (const QJsonValueConstRef table : value.toArray()) {
        tables.append(storedMembersOf(table.toObject(), members));
    }
    return tables;
}

bool succeeds(auto attempt) {
    try {
        attempt();
        return true;
    } catch (const InputError&) {
        return false;
    }
}

} // namespace

QByteArray publicJsonOf(const QJsonObject& keys, const Job& job) {
    QJsonObject stored;
    for (auto key = keys.begin(); key != keys.end(); ++key) {
        const JobKey* row = findJobKey(key.key());
        if (row != nullptr && row->members != nullptr) {
            stored.insert(key.key(), storedPartOf(key.value(), row->members()));
        } else if (row != nullptr && row->secrecy == Secrecy::Stored) {
            stored.insert(key.key(), key.value());
        }
    }
    // The default method depends on the body, which readers do not get.
    if (job.http) {
        QJsonObject http = stored.value(u"http").toObject();
        http.insert(u"method", job.http->method);
        stored.insert(u"http", http);
    }
    QByteArray json = QJsonDocument(stored).toJson(QJsonDocument::Compact);
    json.squeeze();
    return json;
}

Job jobFromPublicJson(const QString& name, const QByteArray& json) {
    Draft draft{.job = {.name = name, .publicJson = json}, .tolerant = true};
    bool knowsTimes = true;
    for (const Setting& setting : Setting({}, QJsonDocument::fromJson(json).object()).members()) {
        const bool isRead = succeeds([&] { readKey(setting, draft); });
        const JobKey* row = findJobKey(setting.key());
        knowsTimes &= isRead || row == nullptr || row->timing == Timing::NoTimes;
    }
    // No firings are better to show than wrong ones.
    if (!knowsTimes) {
        draft.expression.clear();
    }
    succeeds([&] { assemble(draft); });
    return draft.job;
}

} // namespace solocron
