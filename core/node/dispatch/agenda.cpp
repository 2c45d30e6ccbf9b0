#include "node/dispatch/agenda.h"

#include "node/dispatch/entry.h"

namespace solocron::node {

EntryPtr Agenda::takeDue(Instant now) {
    while (nextDue().value_or(Instant::max()) <= now) {
        Entry& entry = *places_.begin()->second;
        places_.erase(places_.begin());
        entry.placedAt_.reset();
        // Otherwise Entry::runRecorded() puts it back.
        if (!entry.hasUnrecordedRuns()) {
            return entry.shared_from_this();
        }
    }
    return nullptr;
}

void Agenda::place(Entry& entry, std::optional<Instant> due) {
    if (due == entry.placedAt_) {
        return;
    }
    if (entry.placedAt_) {
        places_.erase({*entry.placedAt_, entry.turn()});
    }
    entry.placedAt_ = due;
    if (due) {
        const auto placed = places_.emplace_hint(places_.end(), std::pair(*due, entry.turn()), &entry);
        if (placed == places_.begin()) {
            onEarlier();
        }
    }
}

} // namespace solocron::node
