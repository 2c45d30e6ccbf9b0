#pragma once

#include <QSocketNotifier>

#include <functional>
#include <memory>
#include <vector>

namespace solocron {

/// Delivers signals from the event loop while it exists. For programs, never for the library; one at a time.
class SignalWatcher {
public:
    SignalWatcher(std::vector<int> signals, std::function<void(int signal)> caught);
    ~SignalWatcher();
    Q_DISABLE_COPY_MOVE(SignalWatcher)

private:
    std::vector<int> signals_;
    std::unique_ptr<QSocketNotifier> notifier_;
};

} // namespace solocron
