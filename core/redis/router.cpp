#include "redis/router.h"

#include "redis/local.h"
#include "redis/refusal.h"

#include <QScopeGuard>

namespace solocron::redis {
namespace {

constexpr Duration connectPatience = 2s;
constexpr Duration longestLocalStart = 30s;
/// Further resends pause first, since the members disagree.
constexpr int promptResends = 3;

QString nameOf(const Url& url) {
    return url.usesSentinel() ? "the Sentinel service " + url.service : url.addresses.first().text();
}

} // namespace

/// A call's requests for one try. They finish in order, so only the last is awaited.
struct Exchange {
    Exchange(const Call& call, BootTime deadline)
        : main{.arguments = call.command.arguments,
               .script = call.script,
               .key = call.command.key,
               .patience = call.command.deadline,
               .deadline = deadline} {}

    Request* submit(Link* link, bool asking, const QByteArrayList& following) {
        if (asking) {
            link->submit(&prepare(preface, {"ASKING"}));
        }
        link->submit(&main);
        if (following.isEmpty()) {
            return &main;
        }
        link->submit(&prepare(follower, following));
        return follower.get();
    }

    Reply takeReplies() {
        if (!follower) {
            return takeReply(main);
        }
        Reply both{.type = Reply::Type::Array};
        both.items.push_back(takeReply(main));
        both.items.push_back(takeReply(*follower));
        return both;
    }

    Request& prepare(std::unique_ptr<Request>& request, const QByteArrayList& arguments) const {
        request = std::make_unique<Request>(
            Request{.arguments = arguments, .patience = main.patience, .deadline = main.deadline});
        return *request;
    }

    std::unique_ptr<Request> preface;
    Request main;
    std::unique_ptr<Request> follower;
};

Router::Links::Links(Router* router, const QString& name)
    : home(router->dispatcher_.get(), name, {.connect = [router] { return router->connectHome(); }}) {
    if (router->target_.url.usesSentinel()) {
        sentinels = std::make_unique<Sentinels>(router->dispatcher_.get(), &router->target_, &home);
    }
}

Router::Router(Settings settings)
    : target_(std::move(settings)), pauses_(dispatcher_.get(),
                                            [this](Duration) {
                                                while (!pauses_.isEmpty()) {
                                                    dispatcher_->finish(pauses_.pop());
                                                }
                                            }),
      links_(std::make_unique<Links>(this, nameOf(target_.url))) {}

Task<Reply> Router::perform(Call call) {
    requireOpen();
    const BootTime deadline = BootClock::now() + call.command.deadline;
    if (!acquainted_ || awaitingHome_ > 0) {
        co_await awaitHome(call.command.deadline);
    }
    Link* link = linkFor(call.command);
    bool asking = false;
    for (int resends = 0;; ++resends) {
        Exchange exchange(call, deadline);
        Request* last = exchange.submit(link, asking, call.follower);
        co_await dispatcher_->finished(last);
        if (!exchange.main.response.isError) {
            co_return exchange.takeReplies();
        }
        const QByteArray& error = exchange.main.response.reply.bytes;
        Link* redirected = links_->cluster ? links_->cluster->follow(error, link) : nullptr;
        const bool migrating = error.startsWith("TRYAGAIN") && !error.contains("script");
        const bool unloaded = error.startsWith("NOSCRIPT") && call.script != nullptr;
        const bool persistent = resends >= promptResends;
        if ((redirected == nullptr && !migrating && !unloaded) ||
            (persistent && BootClock::now() > deadline)) {
            throw refusal(exchange.main);
        }
        if (persistent || migrating) {
            co_await pause(20ms);
        }
        if (!unloaded) {
            link = redirected != nullptr ? redirected : linkFor(call.command);
            asking = error.startsWith("ASK");
        }
    }
}

Link* Router::linkFor(const Command& command) {
    if (links_->sentinels) {
        links_->sentinels->watch();
    }
    if (!links_->cluster) {
        return &links_->home;
    }
    Link* link = command.primary.isEmpty() ? links_->cluster->linkFor(command.key)
                                           : links_->cluster->linkNamed(command.primary);
    if (link == nullptr) {
        throw Error(Failure::Rejected, command.primary + " is not a primary of this Cluster");
    }
    return link;
}

Task<bool> Router::isCluster() {
    requireOpen();
    if (!acquainted_) {
        co_await awaitHome(Command().deadline);
    }
    co_return links_->cluster != nullptr;
}

Task<QStringList> Router::primaries() {
    requireOpen();
    co_await awaitHome(Command().deadline);
    if (links_->cluster) {
        QStringList names = co_await links_->cluster->primaries();
        co_return names;
    }
    const Connection* connection = links_->home.connection();
    co_return QStringList(connection != nullptr ? connection->address().text() : links_->home.name());
}

/// While any call waits here, later ones do too, and so keep their order.
Task<> Router::awaitHome(Duration patience) {
    const bool mayStartServer = target_.settings.isLocal() && !acquainted_;
    Request request{.patience = mayStartServer ? std::max(patience, longestLocalStart) : patience};
    links_->home.submit(&request);
    ++awaitingHome_;
    const QScopeGuard<std::function<void()>> leave([this] { --awaitingHome_; });
    co_await dispatcher_->finished(&request);
}

Task<> Router::pause(Duration length) {
    Request request{.patience = length};
    pauses_.push(&request);
    co_await dispatcher_->finished(&request);
}

Task<ConnectionPtr> Router::connectHome() {
    Task<ConnectionPtr> connecting = links_->cluster              ? links_->cluster->connectToMember()
                                     : links_->sentinels          ? links_->sentinels->connectToPrimary()
                                     : target_.settings.isLocal() ? connectLocally()
                                                                  : connectDirectly();
    const ConnectionPtr connection = co_await connecting;
    if (connection->greeting().isCluster && !links_->cluster) {
        links_->cluster = std::make_unique<Cluster>(dispatcher_.get(), &target_, &links_->home);
        co_await links_->cluster->learnFrom(connection.get());
    }
    acquainted_ = true;
    co_return connection;
}

Task<ConnectionPtr> Router::connectDirectly() {
    const auto connection = std::make_shared<Connection>(dispatcher_.get(), target_.url.addresses.first());
    co_await connection->open(&target_, false, connectPatience);
    co_return connection;
}

Task<ConnectionPtr> Router::connectLocally() {
    LocalStarter starter(target_.settings.revivesLocal && !acquainted_);
    const BootTime deadline = BootClock::now() + longestLocalStart;
    const QByteArrayList ping(1, "PING");
    for (;;) {
        try {
            const ConnectionPtr connection = co_await connectDirectly();
            co_await connection->call(ping, connectPatience); // Fails while the data is loading.
            co_return connection;
        } catch (const Error& error) {
            if (error.failure() != Failure::Unreachable || BootClock::now() > deadline) {
                throw;
            }
        }
        starter.ensureRunning();
        co_await pause(10ms);
    }
}

void Router::requireOpen() const {
    if (!links_) {
        throw closedError();
    }
}

void Router::close() {
    // Both outlive the router if need be; the links go first, since their queues name the dispatcher.
    const std::shared_ptr<Dispatcher> dispatcher = dispatcher_;
    const std::unique_ptr<Links> links = std::move(links_);
    dispatcher->close();
}

} // namespace solocron::redis
