#include "node/worker/identity.h"

#include "base/text.h"
#include "run/process/poller.h"

#include <QCryptographicHash>
#include <QRegularExpression>
#include <QSysInfo>

#include <sys/socket.h>
#include <sys/un.h>

namespace solocron::node {
namespace {

QString defaultNameFor(QString application) {
    static const QRegularExpression unfit(R"([^\p{L}\p{M}\p{N}_.:-]+)");
    const QString host = QSysInfo::machineHostName();
    return application.isEmpty() ? host : host + '-' + application.replace(unfit, "-").left(100);
}

} // namespace

Identity::Identity(const run::Hello& hello, const Options& options)
    : holder_(randomId()), begunAt_(BootClock::now()) {
    if (!hello.session.isEmpty()) {
        static const QRegularExpression form(R"(\A([0-9a-f]{16}) ([0-9]{1,18}) (\S+)\z)");
        const QRegularExpressionMatch match = form.match(hello.session);
        const BootTime begunAt{BootClock::duration(match.captured(2).toLongLong())};
        if (!match.hasMatch() || begunAt > begunAt_) {
            throw InputError("hello: session is not one that a node on this machine gave");
        }
        holder_ = match.captured(1);
        begunAt_ = begunAt;
        if (takeName(match.captured(3), options)) {
            return;
        }
    }
    const QString wanted = options.name.isEmpty() ? defaultNameFor(hello.application) : options.name;
    for (int copy = 1; !takeName(copy == 1 ? wanted : wanted + '-' + QString::number(copy), options);) {
        ++copy;
    }
}

/// An abstract socket that never listens is a lock that needs no folder, and goes with its process.
bool Identity::takeName(const QString& name, const Options& options) {
    const QString scope = options.redis.displayUrl() + '\n' + options.space + '\n' + name;
    const QByteArray key =
        "solocron-name-" + QCryptographicHash::hash(scope.toUtf8(), QCryptographicHash::Sha256).toHex();
    sockaddr_un address{.sun_family = AF_UNIX};
    std::ranges::copy(key, &address.sun_path[1]);
    nameLock_ = run::opened(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0), "reserve the node's name");
    name_ = name;
    // Where a sandbox forbids this, Redis still lets only one node have the name.
    return bind(nameLock_.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 ||
           errno != EADDRINUSE;
}

QString Identity::session() const {
    return holder_ + ' ' + QString::number(begunAt_.time_since_epoch().count()) + ' ' + name_;
}

Options Identity::appliedTo(Options options) const {
    options.name = name_;
    // No earlier process has made more than one request a microsecond.
    options.holder = {holder_, (BootClock::now() - begunAt_) / 1us};
    return options;
}

} // namespace solocron::node
