#pragma once

#include "support/cluster/cluster.h"

#include <QJsonArray>
#include <QJsonObject>

namespace solocron::test {

QJsonObject jsonObject(const QByteArray& text);

/// Speaks the worker protocol to a real node. An idle process stands for the application's own.
class FakeApplication {
public:
    /// `jobs` is the JSON of the hello's list, and `more` of its other fields.
    FakeApplication(const QString& url, const QByteArray& jobs, const QByteArray& more = "{}");
    ~FakeApplication();
    Q_DISABLE_COPY_MOVE(FakeApplication)

    /// Starts a node, and gives its answer to the hello. A later node resumes these runs.
    QJsonObject startNode(const QJsonArray& resume = {});
    /// The same, and waits until it is ready.
    void join(const QJsonArray& resume = {});
    void killNode();
    int awaitExitOfNode();
    void exit();

    void write(const QByteArray& bytes) { node_->write(bytes); }
    void send(const char* type, QJsonObject fields = {});
    /// Waits for the oldest unread message of this type.
    QJsonObject next(const QString& type);
    bool has(const QString& type) const { return !unread_.value(type).isEmpty(); }
    QJsonObject ask(const char* type, const QByteArray& fields);

    void setFrozen(bool isFrozen);
    bool isReady() const { return isReady_; }
    QString name() const { return welcome_["node"].toString(); }
    const QStringList& recorded() const { return recorded_; }
    const QByteArray& log() const { return log_; }

private:
    void read();

    QJsonObject hello_;
    QJsonObject welcome_;
    QProcess self_;
    std::optional<QProcess> node_;
    QHash<QString, QList<QJsonObject>> unread_;
    QStringList recorded_;
    QByteArray log_;
    bool isReady_ = false;
    bool isFrozen_ = false;
};

} // namespace solocron::test
