#include "client/diagnosis/undelivered.h"

#include "client/diagnosis/wording.h"

namespace solocron::client {

Task<std::vector<StatusItem>> undeliveredAlertItems(store::Queries* queries) {
    const std::vector<store::UndeliveredAlert> alerts = co_await queries->undeliveredAlerts();
    std::vector<StatusItem> items;
    items.reserve(alerts.size());
    for (const store::UndeliveredAlert& alert : alerts) {
        const QString reason =
            QString("its `%1` alert has not been delivered to %2 since %3: %4; %5, and `solocron check "
                    "--send-test` tries "
                    "the target")
                .arg(alert.event, alert.target, wholeSecond(alert.since), alert.error,
                     alert.haveTriesEnded ? "the tries have ended" : "it is still being tried");
        items.push_back({StatusItem::Kind::Alert, alert.job, "undelivered", reason});
    }
    co_return items;
}

} // namespace solocron::client
