#pragma once

#include "core/node/scenes.h"
#include "store/reading/queries.h"
#include "support/http/http_server.h"

#include <QJsonDocument>
#include <QJsonObject>

/// What the tests of alerts share.
namespace solocron::test {

inline QJsonObject jsonOf(const HttpServer::Request& request) {
    return QJsonDocument::fromJson(request.body).object();
}

/// What a path got, as "job failed, job recovered". An alert about a node has the node's name.
inline QString alertsAt(const HttpServer& hook, const QByteArray& path) {
    QStringList alerts;
    for (const HttpServer::Request& request : hook.requests()) {
        const QJsonObject body = jsonOf(request);
        if (request.target == path) {
            alerts += body["job"].toString(body["node"].toString()) + ' ' + body["event"].toString();
        }
    }
    return alerts.join(", ");
}

/// The node's $HOOK is the server, with no path.
inline NodeSetup withHook(const HttpServer& hook, const QString& jobs = "jobs.toml") {
    return {.jobs = jobs, .environment = {{"HOOK", hook.url("")}}};
}

inline std::vector<store::UndeliveredAlert> undeliveredIn(Cluster& cluster) {
    store::Queries queries(cluster.store());
    return blockOn(queries.undeliveredAlerts());
}

} // namespace solocron::test
