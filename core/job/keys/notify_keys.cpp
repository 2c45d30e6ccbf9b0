#include "job/keys/notify_keys.h"

#include "job/keys/keys.h"
#include "job/keys/table_keys.h"

#include <QJsonDocument>
#include <QRegularExpression>

namespace solocron {
namespace {

constexpr int mostTargets = 10;
constexpr int mostRecipients = 50;
constexpr int mostTailLines = 200;
constexpr int usualTailLines = 20;

const QStringList& usualEvents() {
    static const QStringList events{"failed",  "timed_out", "lost",     "missed",
                                    "overdue", "stuck",     "unserved", "recovered"};
    return events;
}

const QStringList& jobEvents() {
    static const QStringList events = usualEvents() + QStringList{"blocked", "slow"};
    return events;
}

const QStringList& clusterEvents() {
    static const QStringList events = jobEvents() + QStringList{"node_silent"};
    return events;
}

QStringList readEvents(const Setting& on, const Draft& draft) {
    const QStringList& known = draft.isCluster ? clusterEvents() : jobEvents();
    QStringList events;
    for (const Setting& event : someItems(on)) {
        events += draft.tolerant ? event.text().toLower() : known[event.choice(known)];
    }
    events.removeDuplicates();
    return events;
}

QString readAddress(const Setting& setting) {
    QString address = setting.text().trimmed();
    if (!address.contains("${") && !isMailAddress(address)) {
        setting.refuse("must be one plain address, such as ops@example.com; list several as [\"…\", \"…\"]");
    }
    return address;
}

QStringList readRecipients(const Setting& to) {
    QStringList addresses;
    for (const Setting& address : someItems(to)) {
        addresses += readAddress(address);
    }
    if (addresses.size() > mostRecipients) {
        to.refuse(QString("has more addresses than the limit of %1").arg(mostRecipients));
    }
    return addresses;
}

QByteArray readJsonBody(const Setting& body) {
    if (!body.json().isObject()) {
        body.refuse("must be a table, such as { text = \"${SOLOCRON_TEXT}\" }, which is sent as JSON");
    }
    return QJsonDocument(body.json().toObject()).toJson(QJsonDocument::Compact);
}

NotifySpec& targetBeingRead(Draft& draft) {
    return draft.job.notify.last();
}

constexpr auto notifyRows = std::to_array<MemberKey>({
    {"url", Secrecy::Secret, alwaysPlain,
     [](const Setting& s, Draft& d) { targetBeingRead(d).url = s.targetUrl(); }},
    {"on", Secrecy::Stored, alwaysPlain,
     [](const Setting& s, Draft& d) { targetBeingRead(d).on = readEvents(s, d); }},
    {"proxy", Secrecy::Secret, alwaysPlain,
     [](const Setting& s, Draft& d) { targetBeingRead(d).proxy = s.proxyUrl(); }},
    {"headers", Secrecy::Secret, alwaysPlain,
     [](const Setting& s, Draft& d) { targetBeingRead(d).headers = readHeaders(s); }},
    {"body", Secrecy::Secret, alwaysPlain,
     [](const Setting& s, Draft& d) { targetBeingRead(d).body = readJsonBody(s); }},
    {"tail", Secrecy::Stored, alwaysPlain,
     [](const Setting& s, Draft& d) { targetBeingRead(d).tail = s.number(0, mostTailLines); }},
    {"from", Secrecy::Secret, alwaysPlain,
     [](const Setting& s, Draft& d) { targetBeingRead(d).from = readAddress(s); }},
    {"to", Secrecy::Secret, alwaysPlain,
     [](const Setting& s, Draft& d) { targetBeingRead(d).to = readRecipients(s); }},
});

void refuseTargetIf(bool isWrong, const char* reason) {
    if (isWrong) {
        throw KeyError({"notify"}, reason);
    }
}

void checkTarget(const NotifySpec& target) {
    const bool hasMailUrl = target.url.startsWith("smtp", Qt::CaseInsensitive);
    const bool hasMailKey = !target.from.isEmpty() || target.isMail();
    refuseTargetIf(target.url.isEmpty(), "notify needs a url");
    refuseTargetIf(hasMailKey && target.url.startsWith("http", Qt::CaseInsensitive),
                   "notify.from and notify.to are for mail, which needs an smtp:// or smtps:// url");
    refuseTargetIf((hasMailUrl || hasMailKey) && (target.from.isEmpty() || !target.isMail()),
                   "notify needs both from and to for mail");
    refuseTargetIf(target.isMail() && !(target.headers.isEmpty() && target.body.isEmpty()),
                   "notify.headers and notify.body are for a webhook, and cannot go with mail");
}

void giveDefaultEvents(QList<NotifySpec>& targets, const QStringList& events) {
    for (qsizetype index = 0; index < targets.size(); ++index) {
        if (targets.at(index).on.isEmpty()) {
            targets[index].on = events;
        }
    }
}

} // namespace

bool isMailAddress(const QString& text) {
    static const QRegularExpression shape(
        R"(\A[-!#$%&'*+./=?^_`{|}~0-9A-Za-z]{1,64}@[-.0-9A-Za-z]{1,253}\z)");
    return shape.match(text).hasMatch();
}

MemberKeys notifyKeys() {
    return notifyRows;
}

void readNotify(const Setting& notify, Draft& draft) {
    const QList<Setting> tables = someItems(notify);
    if (tables.size() > mostTargets) {
        notify.refuse(QString("has more targets than the limit of %1").arg(mostTargets));
    }
    for (const Setting& table : tables) {
        draft.job.notify.emplaceBack();
        readMembers(table, notifyRows, draft);
        NotifySpec& target = targetBeingRead(draft);
        if (!table.json().toObject().contains(u"tail") && (target.isMail() || target.placesOutput())) {
            target.tail = usualTailLines;
        }
    }
}

QList<NotifySpec> readClusterKeys(const QJsonValue& table) {
    Draft draft{.isCluster = true};
    for (const Setting& setting : Setting({}, table).members()) {
        if (setting.key() != "notify") {
            setting.refuseAsUnknown({"notify"});
        }
        readNotify(setting, draft);
    }
    checkNotify(draft.job.notify);
    giveDefaultEvents(draft.job.notify, clusterEvents());
    return draft.job.notify;
}

bool namesEvent(const QJsonValue& notify, const char* event) {
    return std::ranges::any_of(Setting({}, notify).items(), [&](const Setting& target) {
        const QJsonValue on = target.json()[u"on"];
        return !on.isUndefined() && Setting({}, on).texts().contains(event, Qt::CaseInsensitive);
    });
}

void completeNotify(Job& job) {
    giveDefaultEvents(job.notify, job.slowAfter ? usualEvents() + QStringList{"slow"} : usualEvents());
}

void checkNotify(const QList<NotifySpec>& targets) {
    std::ranges::for_each(targets, checkTarget);
}

} // namespace solocron
