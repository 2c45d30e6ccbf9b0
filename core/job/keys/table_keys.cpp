#include "job/keys/table_keys.h"

#include "job/keys/keys.h"

#include <QJsonObject>
#include <QRegularExpression>

namespace solocron {
namespace {

/// Fills in `spec`, a part of the draft, which is left empty if a member is wrong.
template <typename Spec>
void readSpec(const Setting& table, MemberKeys keys, std::optional<Spec>& spec, Draft& draft) {
    try {
        readMembers(table, keys, draft);
    } catch (const InputError&) {
        spec.reset();
        throw;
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

QString readGroupName(const Setting& name) {
    static const QRegularExpression allowed(R"(\A[\p{L}\p{M}\p{N}_.:-]{1,100}\z)");
    if (!allowed.match(name.text()).hasMatch()) {
        name.refuse("must be 1 to 100 letters, digits, _ . : and -");
    }
    return name.text();
}

constexpr auto groupRows = std::to_array<MemberKey>({
    {"name", Secrecy::Stored, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.group->name = readGroupName(s); }},
    {"limit", Secrecy::Stored, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.group->limit = s.number(1, 1000); }},
});

/// A firing that is later than the hold is missed, so the hold limits lateness as max_late does.
bool holdAllowsPlain(const Job& job) {
    return !job.lock || job.lock->hold == 0ms || job.lock->hold >= plainLateness;
}

constexpr auto httpRows = std::to_array<MemberKey>({
    {"url", Secrecy::Secret, alwaysPlain, [](const Setting& s, Draft& d) { d.job.http->url = s.url(); }},
    {"method", Secrecy::Stored, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.http->method = readMethod(s); }},
    {"headers", Secrecy::Secret, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.http->headers = readHeaders(s); }},
    {"body", Secrecy::Secret, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.http->body = s.content(); }},
    {"expect", Secrecy::Stored, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.http->expect = readStatuses(s); }},
    {"proxy", Secrecy::Secret, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.http->proxy = s.proxyUrl(); }},
    {"redirects", Secrecy::Stored, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.http->redirects = s.number(0, 20); }},
});

constexpr auto lockRows = std::to_array<MemberKey>({
    {"key", Secrecy::Stored, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.lock->key = readLockKey(s); }},
    {"value", Secrecy::Stored, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.lock->value = s.scalar(); }},
    {"db", Secrecy::Stored, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.lock->db = s.number(0, 65'535); }},
    {"ttl", Secrecy::Stored, alwaysPlain,
     [](const Setting& s, Draft& d) { d.job.lock->ttl = s.duration(1s); }},
    {"hold", Secrecy::Stored, holdAllowsPlain,
     [](const Setting& s, Draft& d) { d.job.lock->hold = s.duration(); }},
});

} // namespace

void readMembers(const Setting& table, MemberKeys keys, Draft& draft) {
    QStringList names;
    for (const MemberKey& key : keys) {
        names += key.name;
    }
    for (const Setting& member : table.members()) {
        if (const qsizetype index = names.indexOf(member.key()); index >= 0) {
            keys[index].read(member, draft);
        } else if (!draft.tolerant) {
            names.sort();
            member.refuseAsUnknown(names);
        }
    }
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

MemberKeys httpKeys() {
    return httpRows;
}

MemberKeys lockKeys() {
    return lockRows;
}

void readHttp(const Setting& table, Draft& draft) {
    draft.job.http = HttpSpec{.method = table.json().toObject().contains("body") ? "POST" : "GET"};
    readSpec(table, httpRows, draft.job.http, draft);
}

MemberKeys groupKeys() {
    return groupRows;
}

void readGroup(const Setting& table, Draft& draft) {
    if (!table.json().isObject()) {
        table.refuse("must be a table, such as { name = \"warehouse\", limit = 2 }");
    }
    draft.job.group = GroupSpec{};
    readSpec(table, groupRows, draft.job.group, draft);
}

void readLock(const Setting& table, Draft& draft) {
    draft.job.lock = LockSpec{};
    readSpec(table, lockRows, draft.job.lock, draft);
}

} // namespace solocron
