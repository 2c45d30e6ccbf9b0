#pragma once

#include "node/dispatch/entry.h"
#include "store/session/job_tables.h"

#include <QSet>

namespace solocron::node {

using Callbacks = QHash<QString, CallbackPtr>;

/// The node's jobs, and the agenda of those that it is to claim.
class JobBook {
public:
    /// Unchanged definitions keep their entries. A withheld job is held like one whose labels the node lacks.
    void replace(std::vector<JobPtr> jobs, const Callbacks& callbacks, const TextMap& labels,
                 const QSet<QString>& withheld = {});

    const QHash<QString, EntryPtr>& entries() const { return entries_; }
    /// In the order in which they are claimed when due together.
    QList<EntryPtr> entriesByTurn() const;
    EntryPtr find(const QString& name) const { return entries_.value(name); }
    const store::JobTable& table() const { return table_; }
    const QString& fingerprint() const { return fingerprint_; }

    Agenda& agenda() { return agenda_; }

private:
    void add(const EntryPtr& entry);
    void drop(Entry& entry);

    // First, so that it outlives the entries.
    Agenda agenda_;
    QHash<QString, EntryPtr> entries_;
    store::JobTable table_;
    quint64 sumOfHashes_ = 0;
    QString fingerprint_;
};

/// The same in every process and version, unlike qHash.
quint64 stableHash(const QString& text);
quint64 combineHashes(quint64 first, quint64 second);

QString fingerprintOf(const store::JobTable& table);

} // namespace solocron::node
