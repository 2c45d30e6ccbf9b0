#pragma once

#include "base/time.h"

#include <QString>

namespace solocron::store {

/// A target that did not get an alert, and has got none since.
struct UndeliveredAlert {
    /// Empty for a target of [cluster].
    QString job;
    /// Such as "notify", "notify 2 (${SMTP_URL})" or "cluster.notify". It holds no secret.
    QString target;
    QString event;
    /// When these tries began to fail.
    Instant since;
    QString error;
    /// The target refused the alert for good, or it was tried for a day.
    bool haveTriesEnded = false;
};

} // namespace solocron::store
