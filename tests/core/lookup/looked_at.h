#pragma once

#include "client/console.h"
#include "core/store/rig.h"

namespace solocron::test {

/// A rig, and a console on its namespace.
struct LookedAt : Rig {
    /// Triggers the job, and has the node run it for this long.
    QString runOnce(Caller& node, const QString& job, Duration length, Outcome outcome = Outcome::Succeeded,
                    const QByteArray& output = {}) {
        node.beat();
        trigger(job);
        const store::Grant grant = node.take(job).grants.at(0);
        advance(length);
        node.finish(grant, outcome, output);
        return grant.run.id;
    }

    client::Console console{{server.settings(), "default"}};
};

} // namespace solocron::test
