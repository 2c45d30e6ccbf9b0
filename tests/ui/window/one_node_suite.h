#pragma once

#include "ui/window/desk.h"

namespace solocron::test {

/// Gives each test a fresh cluster with the node "a", and a window that is open on it.
class OneNodeSuite : public QObject {
    Q_OBJECT

protected:
    virtual QString jobs() const = 0;

    std::optional<Cluster> cluster_;
    std::optional<Desk> desk_;

private Q_SLOTS:
    void init() {
        forgetSettings();
        cluster_.emplace(jobs()).startNode("a");
        desk_.emplace(*cluster_);
    }

    void cleanup() {
        desk_.reset();
        cluster_.reset();
    }
};

} // namespace solocron::test
