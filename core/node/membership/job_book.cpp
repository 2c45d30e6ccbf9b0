#include "node/membership/job_book.h"

namespace solocron::node {
namespace {

bool hasLabels(const TextMap& labels, const Job& job) {
    return std::all_of(job.labels.keyValueBegin(), job.labels.keyValueEnd(), [&](const auto& wanted) {
        return labels.contains(wanted.first) && labels[wanted.first] == wanted.second;
    });
}

quint64 hashOfEntry(const QString& job, const QString& entry) {
    return combineHashes(stableHash(job), stableHash(entry));
}

QString fingerprintText(quint64 sum) {
    return QString::asprintf("%016llx", sum);
}

} // namespace

void JobBook::replace(std::vector<JobPtr> jobs, const Callbacks& callbacks, const TextMap& labels,
                      const QSet<QString>& withheld) {
    // New entries take their turns in the order in which Redis keeps equal cursors, where it moves them
    // fastest.
    std::ranges::sort(jobs, {}, &Job::name);
    QHash<QString, EntryPtr> old = std::exchange(entries_, {});
    entries_.reserve(qsizetype(jobs.size()));
    for (const JobPtr& job : jobs) {
        const EntryPtr known = old.take(job->name);
        const bool isTaken = hasLabels(labels, *job) && !withheld.contains(job->name);
        if (known && known->job()->digest == job->digest && known->labelsMatch() == isTaken) {
            known->reloaded(job, callbacks.value(job->name));
            entries_.insert(job->name, known);
            continue;
        }
        const auto entry = std::make_shared<Entry>(agenda_, job, callbacks.value(job->name), isTaken);
        if (known) {
            entry->replaces(*known);
            drop(*known);
        }
        add(entry);
    }
    for (const EntryPtr& entry : std::as_const(old)) {
        drop(*entry);
    }
    fingerprint_ = fingerprintText(sumOfHashes_);
}

QList<EntryPtr> JobBook::entriesByTurn() const {
    QList<EntryPtr> entries = entries_.values();
    std::ranges::sort(entries, {}, &Entry::turn);
    return entries;
}

void JobBook::add(const EntryPtr& entry) {
    const Job& job = *entry->job();
    entries_.insert(job.name, entry);
    sumOfHashes_ +=
        hashOfEntry(job.name, *table_.insert(job.name, entry->labelsMatch() ? job.digest : '!' + job.digest));
}

void JobBook::drop(Entry& entry) {
    entry.dropped();
    sumOfHashes_ -= hashOfEntry(entry.job()->name, table_.take(entry.job()->name));
}

// FNV-1a.
quint64 stableHash(const QString& text) {
    quint64 hash = 0xcbf29ce484222325;
    for (const QChar character : text) {
        hash = (hash ^ character.unicode()) * 0x100000001b3;
    }
    return hash;
}

// SplitMix64's finaliser.
quint64 combineHashes(quint64 first, quint64 second) {
    quint64 mixed = first + second * 0x9e3779b97f4a7c15;
    mixed = (mixed ^ (mixed >> 30)) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ (mixed >> 27)) * 0x94d049bb133111eb;
    return mixed ^ (mixed >> 31);
}

QString fingerprintOf(const store::JobTable& table) {
    quint64 sum = 0;
    for (const auto& [job, entry] : table.asKeyValueRange()) {
        sum += hashOfEntry(job, entry);
    }
    return fingerprintText(sum);
}

} // namespace solocron::node
