#include "node/membership/publisher.h"

namespace solocron::node {

// A node that waits for its name changes nothing, except to put back what Redis forgot.
Publisher::Publisher(Link& link, JobBook& book)
    : link_(link), book_(book),
      duty_(
          link,
          [this] { return link_.phase.isJoined() && hasName_ && (*hasName_ || link_.phase.isRestoring()); },
          [this] { return publish(); }) {}

void Publisher::observe(const store::NodeRecord& self, BootTime sent) {
    hasName_ = !self.replaced;
    isUp_ = self.state == store::NodeRecord::State::Up;
    // An earlier heartbeat may have overtaken the table, which has another connection.
    if (sent >= publishedAt_ && std::exchange(storedFingerprint_, self.table) != self.table) {
        storedTable_.reset();
    }
    if (isTableStale() && !duty_.isBusy()) {
        duty_.runSoon();
    }
}

void Publisher::observeRedefined(const QHash<QString, QString>& digests) {
    for (const auto& [job, digest] : digests.asKeyValueRange()) {
        const EntryPtr entry = book_.find(job);
        if (entry && (entry->job()->digest != digest || entry->isOutdated())) {
            offerAgain(entry);
        }
    }
}

bool Publisher::isTableStale() const {
    return hasName_ == true && isUp_ && storedFingerprint_ != book_.fingerprint();
}

void Publisher::jobsChanged() {
    unoffered_.clear();
    for (const EntryPtr& entry : book_.entriesByTurn()) {
        if (entry->needsOffer()) {
            unoffered_.push_back(entry);
        }
    }
    duty_.runSoon();
}

void Publisher::offerAgain(const EntryPtr& entry) {
    if (entry->doubtStanding()) {
        unoffered_.push_back(entry);
        duty_.runSoon();
    }
}

void Publisher::offerOutdatedAgain() {
    for (const EntryPtr& entry : book_.entries()) {
        if (!entry->isInForce()) {
            offerAgain(entry);
        }
    }
}

void Publisher::offerAllAgain() {
    hasName_.reset();
    storedTable_.reset();
    for (const EntryPtr& entry : book_.entriesByTurn()) {
        offerAgain(entry);
    }
}

Task<> Publisher::publish() {
    while (link_.phase.isJoined() && (isTableStale() || !unoffered_.empty())) {
        if (isTableStale()) {
            co_await publishTable();
        } else {
            co_await offerBatch();
        }
    }
    onDone();
}

Task<> Publisher::publishTable() {
    const QString former = storedFingerprint_;
    // Unknown from here on, in case a step fails.
    std::optional<store::JobTable> stored = std::exchange(storedTable_, std::nullopt);
    if (!stored) {
        stored = co_await store::readTable(&link_.session, link_.options.name);
    }
    const QString fingerprint = book_.fingerprint();
    const store::JobTable table = book_.table();
    const std::vector<store::TableEdit> edits = store::editsBetween(*stored, table);
    // A job that was taken off this node's table while it was silent may have been retired or deleted.
    for (const store::TableEdit& edit : edits) {
        if (!edit.entry.isEmpty()) {
            offerAgain(book_.find(edit.job));
        }
    }
    co_await store::publish(&link_.session, edits, former, fingerprint);
    storedFingerprint_ = fingerprint;
    storedTable_ = table;
    publishedAt_ = BootClock::now();
}

Task<> Publisher::offerBatch() {
    // Redis serves nobody else during a batch, and a definition costs it about 50 µs.
    constexpr size_t mostOffers = 100;
    const qsizetype mostBytes = link_.session.bulkBytes();
    std::vector<EntryPtr> entries;
    std::vector<store::Offer> offers;
    for (qsizetype bytes = 0; offers.size() < std::min(unoffered_.size(), mostOffers) && bytes < mostBytes;) {
        const EntryPtr& entry = entries.emplace_back(unoffered_[offers.size()]);
        offers.push_back(entry->beginOffer(link_.phase.isRestoring()));
        bytes += entry->job()->publicJson.size();
    }
    const std::vector<store::OfferReply> replies = co_await store::offer(&link_.session, std::move(offers));
    for (size_t i = 0; i < replies.size(); ++i) {
        entries.at(i)->offerAnswered(replies[i], link_.now());
    }
    while (!unoffered_.empty() && !unoffered_.front()->needsOffer()) {
        unoffered_.pop_front();
    }
    for (const EntryPtr& entry : entries) {
        if (entry->isOfferStale()) {
            offerAgain(entry);
        }
    }
}

} // namespace solocron::node
