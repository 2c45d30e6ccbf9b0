#pragma once

#include "base/time.h"

#include <functional>
#include <map>
#include <memory>
#include <optional>

namespace solocron::node {

class Entry;

/// The jobs that this node is to claim, in the order of their cursors and then of their turns. Entries put
/// themselves on it and take themselves off.
class Agenda {
public:
    /// An entry was put ahead of all others.
    std::function<void()> onEarlier;

    std::optional<Instant> nextDue() const {
        return places_.empty() ? std::nullopt : std::optional(places_.begin()->first.first);
    }

    /// Takes off the first entry that is due, if there is one. It comes back with its next change, at the
    /// latest with Entry::claimAnswered().
    std::shared_ptr<Entry> takeDue(Instant now);

private:
    friend class Entry;

    /// With no time, takes the entry off.
    void place(Entry& entry, std::optional<Instant> due);

    std::map<std::pair<Instant, quint64>, Entry*> places_;
    quint64 lastTurn_ = 0;
};

} // namespace solocron::node
