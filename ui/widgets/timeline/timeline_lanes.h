#pragma once

#include "job/run.h"

#include <QStringList>

#include <vector>

namespace solocron::ui {

/// One node's runs, in as few tracks as keep them from overlapping.
struct Lane {
    struct Bar {
        Run run;
        int track = 0;
    };

    QString node;
    std::vector<Bar> bars;
    int tracks = 1;
    /// The last heartbeat of a node that has gone silent.
    std::optional<Instant> silentSince;
};

/// A lane for each of the nodes and for any other that has a run, by name. Firings that did not run have
/// the last lane, whose node is empty. The runs are oldest first.
std::vector<Lane> lanesOf(const QStringList& nodes, const std::vector<const Run*>& runs);

} // namespace solocron::ui
