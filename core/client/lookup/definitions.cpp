#include "client/lookup/definitions.h"

#include "client/console.h"
#include "client/context.h"
#include "client/json.h"

#include <QJsonArray>
#include <QJsonDocument>

namespace solocron::client {
namespace {

struct StoredDefinition {
    Definition shown;
    QString hiddenDigest;
};

/// `origin` is "<digest> <time> <hidden digest> <node>", and counts only if it names this digest.
StoredDefinition storedDefinition(const QString& job, const QString& digest, const QByteArray& json,
                                  const QString& origin) {
    StoredDefinition stored{{.job = job, .digest = digest, .keys = QJsonDocument::fromJson(json).object()}};
    if (const QStringList words = origin.split(' '); words.size() >= 4 && words[0] == digest) {
        stored.shown.since = fromEpochMs(words[1].toLongLong());
        stored.shown.hasHiddenKeys = words[2] != u"0";
        stored.shown.node = words[3];
        stored.hiddenDigest = words[2];
    }
    return stored;
}

void addKeyChanges(const QString& prefix, const QJsonObject& from, const QJsonObject& to,
                   std::vector<KeyChange>& changes) {
    QStringList keys = from.keys() + to.keys();
    keys.sort();
    keys.removeDuplicates();
    for (const QString& key : keys) {
        if (from[key].isObject() && to[key].isObject()) {
            addKeyChanges(prefix + key + '.', from[key].toObject(), to[key].toObject(), changes);
        } else if (from[key] != to[key]) {
            changes.push_back({prefix + key, from[key], to[key]});
        }
    }
}

void compareDefinitions(const StoredDefinition& earlier, StoredDefinition& later) {
    std::vector<KeyChange> changes;
    addKeyChanges({}, earlier.shown.keys, later.shown.keys, changes);
    if (!earlier.hiddenDigest.isEmpty() && !later.hiddenDigest.isEmpty()) {
        later.shown.hasHiddenChange = earlier.hiddenDigest != later.hiddenDigest;
    } else if (changes.empty()) {
        later.shown.hasHiddenChange = earlier.shown.digest != later.shown.digest;
    }
    later.shown.changes = std::move(changes);
}

/// Oldest first, and then the one in force. `current` has the fields digest, definition and origin.
std::vector<StoredDefinition> definitionsIn(const QString& job, const redis::Reply& current,
                                            const redis::Reply& earlier) {
    std::vector<StoredDefinition> all;
    for (const redis::Reply& item : earlier.items) {
        const QJsonObject entry = QJsonDocument::fromJson(item.bytes).object();
        // The list is read second, so it may have the current one, and later ones, already.
        if (!current[2].isNil() && entry[u"origin"] == current[2].text() &&
            entry[u"digest"] == current[0].text()) {
            break;
        }
        if (entry.contains(u"digest")) {
            all.push_back(storedDefinition(job, entry[u"digest"].toString(),
                                           entry[u"definition"].toString().toUtf8(),
                                           entry[u"origin"].toString()));
            all.back().shown.until = fromEpochMs(entry[u"ended_at"].toInteger());
        }
    }
    all.push_back(storedDefinition(job, current[0].text(), current[1].bytes, current[2].text()));
    all.back().shown.isInForce = true;
    return all;
}

std::vector<Definition> historyIn(const QString& job, const redis::Reply& current,
                                  const redis::Reply& earlier) {
    std::vector<StoredDefinition> stored = definitionsIn(job, current, earlier);
    std::vector<Definition> newestFirst;
    for (size_t index = stored.size(); index-- > 0;) {
        if (index > 0) {
            compareDefinitions(stored[index - 1], stored[index]);
        }
        newestFirst.push_back(stored[index].shown);
    }
    return newestFirst;
}

QJsonValue keyChangesToJson(const std::optional<std::vector<KeyChange>>& changes) {
    if (!changes) {
        return {};
    }
    const auto orNull = [](const QJsonValue& value) { return value.isUndefined() ? QJsonValue() : value; };
    QJsonArray items;
    for (const KeyChange& change : *changes) {
        items += QJsonObject{{"key", change.key}, {"from", orNull(change.from)}, {"to", orNull(change.to)}};
    }
    return items;
}

} // namespace

QJsonObject definitionToJson(const Definition& definition) {
    return {{"job", definition.job},
            {"digest", definition.digest},
            {"in_force", definition.isInForce},
            {"since", jsonMeasured(definition.since)},
            {"until", jsonMeasured(definition.until)},
            {"node", jsonText(definition.node)},
            {"definition", definition.keys},
            {"has_hidden_keys", jsonOptional(definition.hasHiddenKeys)},
            {"changes", keyChangesToJson(definition.changes)},
            {"hidden_changed", jsonOptional(definition.hasHiddenChange)}};
}

Task<std::vector<Definition>> Console::definitions(QString job) {
    co_await context_->requireJob(job);
    const store::Keys& keys = context_->store.keys();
    std::vector<redis::Command> commands{
        store::commandOn("HMGET", keys.job(job), {"digest", "definition", "origin"}),
        store::commandOn("LRANGE", keys.definitions(job), {"0", "-1"})};
    const store::Replies replies = co_await store::pipeline(&context_->store.redis(), std::move(commands));
    co_return historyIn(job, replies[0], replies[1]);
}

} // namespace solocron::client
