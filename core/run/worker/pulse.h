#pragma once

#include "base/alarm.h"
#include "run/worker/application.h"

namespace solocron::run {

/// Tells the application how its node is, and notices when the application no longer answers.
class Pulse {
public:
    struct Listener {
        /// Empty if it is ready.
        std::function<QString()> whyNotReady;
        std::function<void(bool isFrozen)> onFrozenChanged;
    };

    Pulse(Channel& channel, Application& application, Listener listener);

    void answered();
    /// The node has become ready.
    void sendSoon();

private:
    void tick();

    Channel& channel_;
    Application& application_;
    Listener listener_;
    /// For how many ticks a pulse has been unanswered. Ticks, so that a freeze of the node does not count.
    std::optional<int> unansweredFor_;
    bool isWantedAtOnce_ = false;
    Alarm alarm_;
};

} // namespace solocron::run
