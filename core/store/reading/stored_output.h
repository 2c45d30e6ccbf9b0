#pragma once

#include "job/run.h"
#include "store/store.h"

namespace solocron::store {

/// What is kept of a run's output, with its pieces joined (see lib/output_pieces.lua).
struct StoredOutput {
    QByteArray head;
    qint64 dropped = 0;
    QByteArray tail;
    /// How many bytes an ended run printed after the tail, that its node has not sent.
    qint64 missing = 0;
    /// The node is still sending them.
    bool isArriving = false;
};

/// Empty if there is none. A short output is stored with the run's final record (see lib/short_outputs.lua),
/// so an older record does not find it.
Task<StoredOutput> readOutput(Store* store, Run run);

} // namespace solocron::store
