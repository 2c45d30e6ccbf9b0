#include "node/notify/outbox.h"

namespace solocron::node {
namespace {

constexpr int mostTriesForOneTarget = 4;
constexpr int mostTries = 200;
/// Redis hands an alert out again after 30 s, and a try may take 10.
constexpr Duration longestWaitInLine = 15s;

} // namespace

Outbox::Outbox() {
    soon_.setSingleShot(true);
    soon_.callOnTimeout([this] { advanceAll(); });
}

void Outbox::add(const QString& address, Parcel parcel) {
    lines_[address].waiting.push_back(std::move(parcel));
    soon_.start(0);
}

void Outbox::advanceAll() {
    for (auto& [address, line] : lines_) {
        advance(address, line);
    }
    std::erase_if(lines_, [now = BootClock::now()](const auto& entry) {
        const Line& line = entry.second;
        return line.waiting.empty() && line.going == 0 && line.restsUntil <= now;
    });
}

void Outbox::advance(const QString& address, Line& line) {
    using enum store::Attempt::Result;
    while (!line.waiting.empty()) {
        const BootTime now = BootClock::now();
        const bool isResting = now < line.restsUntil;
        const bool isStale = now - line.waiting.front().addedAt > longestWaitInLine;
        const int room = line.waiting.front().isOld ? mostTries / 2 : mostTries;
        if (!isResting && !isStale && (line.going >= mostTriesForOneTarget || going_ >= room)) {
            return;
        }
        const Parcel parcel = std::move(line.waiting.front());
        line.waiting.pop_front();
        if (isResting) {
            parcel.report({Failed, line.error, std::chrono::ceil<Duration>(line.restsUntil - now)});
        } else if (isStale) {
            parcel.report({Untried});
        } else {
            ++line.going;
            ++going_;
            parcel.send([this, address, report = parcel.report](const store::Attempt& attempt) {
                report(attempt);
                finish(address, attempt);
            });
        }
    }
}

/// When a target fails, those who wait for it fail too, and so cost it no request and this node no time.
void Outbox::finish(const QString& address, const store::Attempt& attempt) {
    Line& line = lines_.at(address);
    --line.going;
    --going_;
    if (attempt.result == store::Attempt::Result::Failed) {
        line.restsUntil = std::max(line.restsUntil, BootClock::now() + attempt.wait);
        line.error = attempt.error;
        for (const Parcel& parcel : std::exchange(line.waiting, {})) {
            parcel.report(attempt);
        }
    }
    soon_.start(0);
}

} // namespace solocron::node
