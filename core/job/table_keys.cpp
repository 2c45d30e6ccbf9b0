#include "job/table_keys.h"

#include <QJsonObject>
#include <QRegularExpression>

namespace solocron {
namespace {

using MemberReaders = QMap<QString, std::function<void(const Setting&)>>;

void readMembers(const Setting& table, bool tolerant, const MemberReaders& readers) {
    for (const Setting& member : table.members()) {
        if (const auto reader = readers.find(member.key()); reader != readers.end()) {
            (*reader)(member);
        } else if (!tolerant) {
            member.refuseAsUnknown(readers.keys());
        }
    }
}

bool isHttpToken(const QString& text) {
    static const QRegularExpression token(R"(\A[-!#$%&'*+.^_`|~0-9A-Za-z]+\z)");
    return token.match(text).hasMatch();
}

QString readMethod(const Setting& method) {
    if (!isHttpToken(method.text())) {
        method.refuse("must be one word, such as GET or POST");
    }
    return method.text().toUpper();
}

TextMap readHeaders(const Setting& headers) {
    for (const Setting& header : headers.members()) {
        if (!isHttpToken(header.key())) {
            headers.refuse("has a name that HTTP does not allow; write { Name = \"value\" }");
        }
        if (header.scalar().contains('\n') || header.scalar().contains('\r')) {
            header.refuse("must be on one line");
        }
    }
    return headers.textMap();
}

QList<Setting> someItems(const Setting& list) {
    QList<Setting> items = list.items();
    if (items.isEmpty()) {
        list.refuse("must not be empty");
    }
    return items;
}

QList<int> readStatuses(const Setting& expect) {
    QList<int> statuses;
    for (const Setting& status : someItems(expect)) {
        statuses += status.number(100, 599);
    }
    return statuses;
}

QString readLockKey(const Setting& key) {
    if (key.text().startsWith("solocron:{")) {
        key.refuse("must not start with solocron:{, where Solocron keeps its own data");
    }
    return key.text();
}

const QStringList& notifyEvents() {
    static const QStringList events{"failed", "timed_out", "lost", "missed", "overdue", "recovered"};
    return events;
}

QStringList readEvents(const Setting& on, bool tolerant) {
    QStringList events;
    for (const Setting& event : someItems(on)) {
        events += tolerant ? event.text().toLower() : notifyEvents()[event.choice(notifyEvents())];
    }
    events.removeDuplicates();
    return events;
}

} // namespace

HttpSpec readHttp(const Setting& table, bool tolerant) {
    HttpSpec http{.method = table.json().toObject().contains("body") ? "POST" : "GET"};
    readMembers(table, tolerant,
                {{"url", [&](const Setting& url) { http.url = url.url(); }},
                 {"method", [&](const Setting& method) { http.method = readMethod(method); }},
                 {"headers", [&](const Setting& headers) { http.headers = readHeaders(headers); }},
                 {"body", [&](const Setting& body) { http.body = body.content(); }},
                 {"expect", [&](const Setting& expect) { http.expect = readStatuses(expect); }}});
    return http;
}

LockSpec readLock(const Setting& table, bool tolerant) {
    LockSpec lock;
    readMembers(table, tolerant,
                {{"key", [&](const Setting& key) { lock.key = readLockKey(key); }},
                 {"value", [&](const Setting& value) { lock.value = value.scalar(); }},
                 {"db", [&](const Setting& db) { lock.db = db.number(0, 65'535); }},
                 {"ttl", [&](const Setting& ttl) { lock.ttl = ttl.duration(1s); }},
                 {"hold", [&](const Setting& hold) { lock.hold = hold.duration(); }}});
    return lock;
}

NotifySpec readNotify(const Setting& table, bool tolerant) {
    NotifySpec notify{.on = notifyEvents()};
    readMembers(table, tolerant,
                {{"url", [&](const Setting& url) { notify.url = url.url(); }},
                 {"on", [&](const Setting& on) { notify.on = readEvents(on, tolerant); }}});
    return notify;
}

} // namespace solocron
