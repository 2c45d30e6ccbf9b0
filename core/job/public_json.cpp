#include "job/public_json.h"

#include "job/keys.h"

#include <QJsonDocument>

namespace solocron {
namespace {

/// A new key within `http` or `notify` stays private unless it is named here.
QJsonObject harmlessPartOf(const QJsonValue& table) {
    QJsonObject part;
    for (const QStringView key : {u"expect", u"on"}) {
        part.insert(key, table[key]);
    }
    return part;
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

QByteArray publicJsonOf(QJsonObject keys, const Job& job) {
    for (const QStringView key : {u"env", u"stdin", u"ping"}) {
        keys.remove(key);
    }
    if (job.http) {
        QJsonObject http = harmlessPartOf(keys.value(u"http"));
        http.insert(u"method", job.http->method);
        keys.insert(u"http", http);
    }
    if (job.notify) {
        keys.insert(u"notify", harmlessPartOf(keys.value(u"notify")));
    }
    QByteArray json = QJsonDocument(keys).toJson(QJsonDocument::Compact);
    json.squeeze();
    return json;
}

Job jobFromPublicJson(const QString& name, const QByteArray& json) {
    Draft draft{.job = {.name = name, .publicJson = json}, .tolerant = true};
    bool knowsTimes = true;
    for (const Setting& setting : Setting({}, QJsonDocument::fromJson(json).object()).members()) {
        const bool isRead = succeeds([&] { readKey(setting, draft); });
        knowsTimes &= isRead || !QStringList{"dialect", "zone", "spread", "exclude"}.contains(setting.key());
    }
    // No firings are better to show than wrong ones.
    if (!knowsTimes) {
        draft.expression.clear();
    }
    succeeds([&] { assemble(draft); });
    return draft.job;
}

} // namespace solocron
