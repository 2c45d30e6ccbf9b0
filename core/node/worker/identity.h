#pragma once

#include "node/options.h"
#include "run/process/descriptor.h"
#include "run/worker/hello.h"

namespace solocron::node {

/// Who an application's node is. When the node is started again, the application brings this back as its
/// `session`, and Redis sees the same holder with the same leases.
class Identity {
public:
    /// Takes a name that no other worker on this machine has in that namespace. Throws InputError.
    Identity(const run::Hello& hello, const Options& options);

    const QString& name() const { return name_; }
    QString session() const;
    BootTime begunAt() const { return begunAt_; }
    Options appliedTo(Options options) const;
    /// Lets the application's next copy have the name.
    void releaseName() { nameLock_ = {}; }

private:
    bool takeName(const QString& name, const Options& options);

    QString holder_;
    BootTime begunAt_;
    QString name_;
    run::Descriptor nameLock_;
};

} // namespace solocron::node
