#pragma once

#include "node/node.h"
#include "node/worker/identity.h"
#include "node/worker/requests.h"
#include "run/process/exit_watch.h"
#include "run/worker/pulse.h"

namespace solocron::node {

/// The node of one application, from its hello until it has stopped; see sdk/worker-protocol.md.
class WorkerNode {
public:
    /// Sends the welcome. Throws InputError.
    WorkerNode(run::Channel& channel, const run::Hello& hello, const Options& options, Node::Stopped stopped);
    Q_DISABLE_COPY_MOVE(WorkerNode)

    void take(const QString& type, const QJsonObject& message);
    void channelClosed();
    bool hasUnrecordedRuns() const { return node_.hasUnrecordedRuns(); }

private:
    Options nodeOptions(const Options& given);
    QString whyNotReady() const;
    void offerJobs();
    void shutDown(const QJsonValue& graceMs);
    void applicationExited();
    void frozenChanged(bool isFrozen);

    run::Channel& channel_;
    std::vector<JobPtr> jobs_;
    QHash<QString, Duration> initialDelays_;
    Identity identity_;
    run::ExitWatch exit_;
    run::Application application_;
    Requests requests_;
    Node node_;
    run::Pulse pulse_;
    bool isShuttingDown_ = false;
    bool hasExited_ = false;
    Alarm nextDelayEnds_;
    Alarm graceEnds_;
    Alarm waitForExitEnds_;
};

} // namespace solocron::node
