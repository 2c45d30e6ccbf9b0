#include "faults/harness/wire.h"

#include "faults/harness/machine.h"

#include <QUrl>

namespace solocron::faults {
namespace {

/// How long a node may take to connect again, and to give up a connection that has gone silent.
constexpr Duration timeToReconnect = 600ms;
constexpr Duration timeToNotice = 3s + timeToReconnect;

} // namespace

Wire::Wire(Stage& stage, int number, const QString& url, quint16 port)
    : proxy_(port != 0 ? port : QUrl(socks_.url()).port()),
      lane_(stage, Machine::nameOf(number), 200 + number) {
    const QString socks = QString("socks5://127.0.0.1:%1").arg(proxy_.port());
    connection_ =
        port != 0 ? QStringList{"--redis", proxy_.url()} : QStringList{"--redis", url, "--proxy", socks};
}

void Wire::causeFaults() {
    const auto lasting = [this](void (test::FaultProxy::*spoil)(), Duration most, Duration aftermath) {
        return [=, this] {
            (proxy_.*spoil)();
            mendAfter(lane_.between(50ms, most), aftermath);
        };
    };
    const auto delay = [this] {
        proxy_.setLatency(lane_.between(20ms, 600ms));
        mendAfter(lane_.between(500ms, 3s), timeToReconnect);
    };
    lane_.run({{"cut", 3, lasting(&test::FaultProxy::cut, 3s, timeToReconnect)},
               {"half_open", 1, lasting(&test::FaultProxy::blackHole, 7s, timeToNotice)},
               {"deaf", 1, lasting(&test::FaultProxy::dropReplies, 2s, timeToNotice)},
               {"latency", 2, delay},
               {"dropped_reply", 4, [this] { dropOneReply(); }}},
              4s);
}

void Wire::mendAfter(Duration length, Duration aftermath) {
    lane_.impairFor(length, aftermath);
    proxy_.restore();
}

/// The markers are in the ids of claims and of reports, and in the records that renewals send.
void Wire::dropOneReply() {
    static const QByteArrayList markers{":claim", ":claim", ":finish", "\"running\""};
    const bool closes = lane_.below(4) > 0;
    proxy_.dropReplyTo(markers[lane_.below(int(markers.size()))], closes);
    mendAfter(500ms, closes ? timeToReconnect : timeToNotice);
}

} // namespace solocron::faults
