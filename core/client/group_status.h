#pragma once

#include "base/time.h"

#include <QStringList>

#include <vector>

namespace solocron::client {

/// Who has a group's places now, and who waits for one.
struct GroupStatus {
    struct Holder {
        QString job;
        QString runId;
        QString node;
        Instant since;
    };

    QString name;
    /// The smallest that its jobs give.
    int limit = 1;
    /// Oldest first.
    std::vector<Holder> holders;
    /// The jobs with a run that waits for a place, in turn; no more than `mostListed`.
    QStringList waiting;
    static constexpr int mostListed = 1000;
};

} // namespace solocron::client
