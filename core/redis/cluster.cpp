#include "redis/cluster.h"

#include "redis/refusal.h"

namespace solocron::redis {
namespace {

constexpr Duration anyMemberPatience = 1s;
constexpr Duration ownerPatience = 2s;
constexpr Duration refreshAtMostEvery = 1s;

QByteArrayList slotsCommand() {
    return {"CLUSTER", "SLOTS"};
}

} // namespace

Cluster::Cluster(Dispatcher* dispatcher, const Target* target, Link* home)
    : dispatcher_(dispatcher), target_(target), home_(home), members_(target->url.addresses),
      owners_(slotCount) {}

Task<ConnectionPtr> Cluster::connectToMember() {
    for (qsizetype left = members_.size();; --left) {
        members_.move(0, members_.size() - 1);
        try {
            const ConnectionPtr member = co_await connectTo(members_.first(), anyMemberPatience);
            co_await learnFrom(member.get());
            co_return member;
        } catch (const Error&) {
            if (left <= 1) {
                throw;
            }
        }
    }
}

Task<ConnectionPtr> Cluster::connectTo(Address address, Duration patience) {
    const auto connection = std::make_shared<Connection>(dispatcher_, address);
    co_await connection->open(target_, false, patience);
    co_return connection;
}

Task<> Cluster::learnFrom(Connection* member) {
    Request request{.arguments = slotsCommand(), .patience = ownerPatience};
    member->submit(&request);
    co_await dispatcher_->finished(&request);
    adopt(request.response.reply, member->address().host);
}

Task<QStringList> Cluster::primaries() {
    Request request{.arguments = slotsCommand()};
    home_->submit(&request);
    co_await dispatcher_->finished(&request);
    co_return adopt(takeReply(request), hostOf(home_));
}

Task<> Cluster::refresh() {
    refreshed_ = BootClock::now();
    try {
        co_await primaries();
    } catch (const Error&) {
        co_return; // Redirections teach the same, one slot at a time.
    }
}

QStringList Cluster::adopt(const Reply& reply, const QString& host) {
    const std::vector<SlotRange> ranges = parseSlots(reply, host);
    if (!ranges.empty()) {
        members_ = target_->url.addresses;
    }
    QStringList names;
    for (const SlotRange& range : ranges) {
        Link* owner = linkTo(range.servers.first());
        std::fill(owners_.begin() + range.first, owners_.begin() + range.last + 1, owner);
        std::ranges::for_each(range.servers, [this](const Address& member) { remember(member); });
        names.append(owner->name());
    }
    names.sort();
    names.removeDuplicates();
    return names;
}

Link* Cluster::linkFor(const QByteArray& key) {
    if (key.isEmpty()) {
        const auto known = std::ranges::find_if(owners_, std::identity());
        return known == owners_.end() ? home_ : *known;
    }
    Link* owner = owners_[slotOf(key)];
    return owner != nullptr ? owner : home_;
}

Link* Cluster::linkNamed(const QString& name) const {
    const auto found = links_.find(name);
    return found == links_.end() ? nullptr : found->second.get();
}

Link* Cluster::follow(const QByteArray& error, const Link* from) {
    const std::optional<Redirection> redirection = parseRedirection(error, hostOf(from));
    if (!redirection) {
        return nullptr;
    }
    remember(redirection->address);
    Link* link = linkTo(redirection->address);
    if (redirection->isPermanent) {
        owners_[redirection->slot] = link;
        if (BootClock::now() - refreshed_ > refreshAtMostEvery) {
            spawn(refresh());
        }
    }
    return link;
}

Link* Cluster::linkTo(const Address& address) {
    std::unique_ptr<Link>& link = links_[address.text()];
    if (!link) {
        const Link::Duties duties{.connect = [=, this] { return connectTo(address, ownerPatience); },
                                  .lost = [=, this] { forget(address); }};
        link = std::make_unique<Link>(dispatcher_, address.text(), duties);
    }
    return link.get();
}

void Cluster::remember(const Address& member) {
    if (!members_.contains(member)) {
        members_.append(member);
    }
}

void Cluster::forget(const Address& member) {
    std::ranges::replace(owners_, linkNamed(member.text()), static_cast<Link*>(nullptr));
    if (home_->connection() != nullptr && home_->connection()->address() == member) {
        home_->drop({Failure::Unreachable, "the connection to Redis at " + member.text() + " broke"});
    }
}

QString Cluster::hostOf(const Link* link) const {
    return link->connection() != nullptr ? link->connection()->address().host : members_.first().host;
}

} // namespace solocron::redis
