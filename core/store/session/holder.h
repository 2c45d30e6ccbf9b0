#pragma once

#include <QString>

namespace solocron::store {

/// Whose leases they are. A process is a holder of its own, unless it takes over from one that died.
struct Holder {
    /// Empty: a new one.
    QString id;
    /// Earlier processes have numbered their requests no higher.
    qint64 lastRequest = 0;
};

} // namespace solocron::store
