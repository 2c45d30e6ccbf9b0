#include "run/worker/pulse.h"

namespace solocron::run {
namespace {

constexpr Duration pulseInterval = 500ms;
constexpr int ticksUntilFrozen = 4;

} // namespace

Pulse::Pulse(Channel& channel, Application& application, Listener listener)
    : channel_(channel), application_(application), listener_(std::move(listener)),
      alarm_([this] { tick(); }) {
    alarm_.set(BootClock::now());
}

void Pulse::answered() {
    if (std::exchange(unansweredFor_, std::nullopt) >= ticksUntilFrozen) {
        listener_.onFrozenChanged(false);
    }
    if (isWantedAtOnce_) {
        alarm_.set(BootClock::now());
    }
}

void Pulse::sendSoon() {
    isWantedAtOnce_ = true;
    if (!unansweredFor_) {
        alarm_.set(BootClock::now());
    }
}

void Pulse::tick() {
    alarm_.set(BootClock::now() + pulseInterval);
    if (unansweredFor_) {
        // The answer may be behind a flood of output.
        if (unansweredFor_ == ticksUntilFrozen || channel_.hasUnread()) {
            return;
        }
        ++*unansweredFor_;
        if (unansweredFor_ == ticksUntilFrozen) {
            listener_.onFrozenChanged(true);
        }
        return;
    }
    const QString reason = listener_.whyNotReady();
    QJsonObject message{{"ready", reason.isEmpty()}};
    if (!reason.isEmpty()) {
        message.insert(u"reason", reason);
    }
    if (const QJsonArray recorded = application_.takeRecorded(); !recorded.isEmpty()) {
        message.insert(u"recorded", recorded);
    }
    channel_.send("pulse", message);
    unansweredFor_ = 0;
    isWantedAtOnce_ = false;
}

} // namespace solocron::run
