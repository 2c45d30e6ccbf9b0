#pragma once

#include "app/cli/terminal.h"

#include <QJsonDocument>
#include <QTcpSocket>

namespace solocron::test {

struct Answer {
    /// 0 if the connection was closed with no answer.
    int status = 0;
    QByteArray head;
    QByteArray body;

    QByteArray header(const QByteArray& name) const;
    /// These two throw unless the status is 200.
    QJsonObject object() const;
    QJsonArray array() const;
    /// This field of each item of array().
    QStringList each(const QString& field) const;
    /// Whether it is a JSON error with this status and field, and the text in its message. If not, logs it.
    bool refuses(int expectedStatus, const QString& field = {}, const QString& text = {}) const;
};

/// A connection on which some bytes have been sent.
class RawClient {
public:
    RawClient(quint16 port, const QByteArray& bytes);

    void send(const QByteArray& bytes);
    bool hasAnswer();
    /// Waits until the server has closed the connection.
    Answer answer();

private:
    QTcpSocket socket_;
};

/// A token file's table for a token whose secret is its name and "-secret". `jobs` is TOML.
QString tokenEntry(const QString& name, const QString& role, const QString& jobs = {});

/// A real `solocron serve` on a free loopback port. It must exit cleanly when the object stops it.
class ApiServer {
public:
    ApiServer(const QString& redisUrl, const QString& tokens, const QStringList& arguments = {});
    ~ApiServer();
    Q_DISABLE_COPY_MOVE(ApiServer)

    quint16 port() const { return port_; }
    QString log() const;
    QString tokenFile() const { return folder_.filePath("tokens.toml"); }
    void writeTokens(const QString& tokens) const;
    void signal(int number) const;
    int wait();

    /// `line` is as "GET /v1/jobs", and `token` is a name given to tokenEntry().
    static QByteArray request(const QString& token, const QString& line, const QByteArray& body = {});
    Answer ask(const QString& token, const QString& line, const QByteArray& body = {}) const;
    /// Gives the id of the first run.
    QString trigger(const QString& token, const QString& job, const QByteArray& body = {}) const;
    /// Waits until the run's firing has ended.
    QJsonObject outcome(const QString& token, const QString& runId) const;

private:
    QTemporaryDir folder_;
    QProcess process_;
    quint16 port_ = 0;
};

} // namespace solocron::test
