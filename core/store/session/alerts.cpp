#include "store/session/alerts.h"

#include "store/arguments.h"

#include <array>

namespace solocron::store {
namespace {

QByteArrayList argumentsOf(const AlertExchange& exchange) {
    constexpr std::array resultNames{"delivered", "failed", "refused", "untried"};
    constexpr int longestError = 300;
    QByteArrayList arguments{argument(exchange.skip), QByteArray::number(std::ssize(exchange.reports))};
    for (const auto& [alert, attempt, label, address] : exchange.reports) {
        arguments << alert.channel.toUtf8() << alert.json << resultNames.at(size_t(attempt.result))
                  << argument(attempt.wait) << label.toUtf8() << address.toUtf8()
                  << attempt.error.left(longestError).toUtf8();
    }
    for (const auto& [job, firing, parts, part, outcome] : exchange.parts) {
        arguments << job.toUtf8() << firing.toUtf8() << argument(parts) << part.toUtf8()
                  << QString(nameOf(outcome)).toLatin1();
    }
    return arguments;
}

} // namespace

Task<DueAlerts> exchangeAlerts(NodeSession* session, AlertExchange exchange) {
    const QByteArrayList arguments = argumentsOf(exchange);
    const redis::Reply reply = co_await session->runBulk("node/alert", arguments);
    DueAlerts due;
    if (reply[0].number() >= 0) {
        due.skip = int(reply[0].number());
    }
    for (const redis::Reply& row : reply[1].items) {
        due.alerts.push_back({row[0].text(), row[1].bytes, row[2].text()});
    }
    co_return due;
}

} // namespace solocron::store
