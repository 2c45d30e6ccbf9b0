#pragma once

#include "node/options.h"
#include "run/worker/channel.h"
#include "store/demand_sender.h"

#include <QTimer>

namespace solocron::node {

/// Answers an application's triggers and cancels, on a connection that holds up no claim.
class Requests {
public:
    Requests(run::Channel& channel, const Options& options);
    ~Requests() { store_.redis().close(); }
    Q_DISABLE_COPY_MOVE(Requests)

    void take(const QJsonObject& request);
    /// Until this, or for a few seconds, requests wait: Redis may not have the application's jobs yet.
    void open();

private:
    Task<> answer(QJsonObject request);
    Task<QJsonObject> trigger(QJsonObject request);
    Task<QJsonObject> cancel(QJsonObject request);

    run::Channel& channel_;
    store::Store store_;
    store::Operations operations_;
    store::DemandSender sender_;
    QList<QJsonObject> waiting_;
    QTimer opening_;
};

} // namespace solocron::node
