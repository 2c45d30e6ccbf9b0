#pragma once

#include "embed/event_thread.h"
#include "node/options.h"
#include "store/demand_sender.h"

#include <solocron/trigger.h>

#include <span>

namespace solocron::embed {

/// A program's triggers and cancels, on a thread and a connection that hold up no claim. Any thread may call
/// it.
class Triggers {
public:
    explicit Triggers(const node::Options& options);
    ~Triggers();
    Q_DISABLE_COPY_MOVE(Triggers)

    std::vector<TriggeredRun> trigger(const QString& job, std::span<const TriggerOptions> runs);
    bool cancel(const QString& job, const QString& key);

private:
    EventThread thread_{"solocron-queue"};
    std::optional<store::Store> store_;
    std::optional<store::Operations> operations_;
    std::optional<store::DemandSender> sender_;
};

} // namespace solocron::embed
