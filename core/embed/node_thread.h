#pragma once

#include "embed/event_thread.h"
#include "node/node.h"

#include <future>

namespace solocron::embed {

/// A started node on a thread of its own. Any other thread may call it.
class NodeThread {
public:
    NodeThread(const node::Options& options, const std::vector<JobPtr>& jobs,
               const node::Node::Callbacks& callbacks);
    ~NodeThread();
    Q_DISABLE_COPY_MOVE(NodeThread)

    QString whyNotReady();
    void beginStop();
    /// Ready once the node has stopped; it holds the exception if Redis refused the node.
    std::shared_future<void> ended() const { return ended_; }

private:
    void end(const std::exception_ptr& refusal);

    std::promise<void> end_;
    const std::shared_future<void> ended_ = end_.get_future();
    EventThread thread_{"solocron-node"};
    // Only the thread uses these.
    std::optional<node::Node> node_;
    bool isStopping_ = false;
    QString whyEnded_ = "stopped";
};

} // namespace solocron::embed
