#pragma once

#include "job/run.h"

#include <QList>

#include <vector>

namespace solocron::client {

/// What a call with a limit found. Whoever shows it must say if there is more.
template <typename Item>
struct Listing {
    std::vector<Item> items;
    bool hasMore = false;

    void cutTo(size_t limit) {
        if (items.size() > limit) {
            items.resize(limit);
            hasMore = true;
        }
    }
};

/// Something that an operator or a node did.
struct Event {
    /// Unique, and the same each time it is read.
    QString id;
    Instant at;
    /// trigger, pause, unlock, join and so on: `solocron help events` lists them.
    QString action;
    QString target;
    QString by;
    QString detail;
};

/// What is kept of a run's output: raw bytes, which may be anything.
struct Output {
    QByteArray head;
    /// Bytes left out between the head and the tail.
    qint64 dropped = 0;
    QByteArray tail;
    /// Bytes after the tail that the node of an ended run has not sent, and whether it is still sending them.
    qint64 missing = 0;
    bool isArriving = false;

    /// How many bytes the run has printed.
    qint64 size() const { return head.size() + dropped + tail.size(); }
    /// As UTF-8, with a line that says how much was left out. Control characters remain.
    QString text() const;
    static QString gapNote(qint64 bytes) { return QString("\n[%1 bytes left out]\n").arg(bytes); }
};

struct RunQuery {
    /// Empty: every job.
    QStringList jobs;
    /// Empty: any.
    QList<Outcome> outcomes;
    /// Records that had not ended before `since`, and had begun by `until`.
    std::optional<Instant> since;
    std::optional<Instant> until;
    int limit = 50;
    /// Empty: any. Else the runs that ran there, or wait for that node alone.
    QString node;
    /// Whether to list the soonest delayed runs. They take at most half of a full listing that has others.
    bool withDelayed = true;

    bool wants(Outcome outcome) const { return outcomes.isEmpty() || outcomes.contains(outcome); }
    /// Whether its outcome, times and node fit.
    bool admits(const Run& run) const;
};

/// When a record ended or, if it has not, began. Listings are sorted by it.
Instant timeOf(const Run& run);

/// What all parts and attempts of one firing share.
QString firingOf(const Run& run);

/// Whether the outcome is neither queued nor running.
bool isFinal(Outcome outcome);

/// Whether the outcome is failed, timed_out or lost.
bool isFailure(Outcome outcome);

} // namespace solocron::client
