#include "core/api/api_server.h"

#include <QCryptographicHash>
#include <QRegularExpression>
#include <QSaveFile>

#include <csignal>
#include <sys/prctl.h>

namespace solocron::test {
namespace {

QJsonDocument documentOf(const Answer& answer) {
    if (answer.status != 200) {
        throw Error("expected 200, and got: " + answer.head + '\n' + answer.body);
    }
    return QJsonDocument::fromJson(answer.body);
}

} // namespace

QByteArray Answer::header(const QByteArray& name) const {
    return QRegularExpression("\r\n" + name + ": ([^\r]*)").match(head).captured(1).toUtf8();
}

QJsonObject Answer::object() const {
    return documentOf(*this).object();
}

QJsonArray Answer::array() const {
    return documentOf(*this).array();
}

QStringList Answer::each(const QString& field) const {
    QStringList values;
    for (const QJsonValue item : array()) {
        values += item[field].toString();
    }
    return values;
}

bool Answer::refuses(int expectedStatus, const QString& field, const QString& text) const {
    const QJsonDocument error = QJsonDocument::fromJson(body);
    const bool does = status == expectedStatus && header("Content-Type") == "application/json" &&
                      error["field"].toString() == field && error["error"].isString() &&
                      error["error"].toString().contains(text);
    if (!does) {
        qWarning("%s\n%s", head.constData(), body.left(2000).constData());
    }
    return does;
}

RawClient::RawClient(quint16 port, const QByteArray& bytes) {
    socket_.connectToHost(QHostAddress(QHostAddress::LocalHost), port);
    socket_.waitForConnected(patienceMs);
    send(bytes);
}

void RawClient::send(const QByteArray& bytes) {
    socket_.write(bytes);
    while (socket_.bytesToWrite() > 0 && socket_.waitForBytesWritten(patienceMs)) {
    }
}

bool RawClient::hasAnswer() {
    return socket_.bytesAvailable() > 0 || socket_.waitForReadyRead(0);
}

Answer RawClient::answer() {
    if (socket_.state() == QTcpSocket::ConnectedState) {
        socket_.waitForDisconnected(patienceMs);
    }
    if (socket_.error() == QTcpSocket::SocketTimeoutError && socket_.bytesAvailable() == 0) {
        throw Error("the server neither answered nor hung up");
    }
    const QByteArray all = socket_.readAll();
    const qsizetype split = all.indexOf("\r\n\r\n");
    return {all.mid(9, 3).toInt(), all.left(split), all.mid(split + 4)};
}

QString tokenEntry(const QString& name, const QString& role, const QString& jobs) {
    const QByteArray digest =
        QCryptographicHash::hash((name + "-secret").toUtf8(), QCryptographicHash::Sha256);
    return QString("[tokens.%1]\nsha256 = \"%2\"\nrole = \"%3\"\n").arg(name, digest.toHex(), role) +
           (jobs.isEmpty() ? QString() : "jobs = " + jobs + '\n');
}

ApiServer::ApiServer(const QString& redisUrl, const QString& tokens, const QStringList& arguments) {
    writeTokens(tokens);
    process_.setStandardErrorFile(folder_.filePath("log"));
    process_.setChildProcessModifier([] { prctl(PR_SET_PDEATHSIG, SIGKILL); });
    process_.start(programPath("solocron"),
                   QStringList{"serve", "--redis", redisUrl, "--namespace", "default", "--listen",
                               "127.0.0.1:0", "--tokens", tokenFile()} +
                       arguments);
    await("the server to listen", [this] {
        port_ = QRegularExpression(R"(port=(\d+)\n)").match(log()).captured(1).toUShort();
        return port_ != 0;
    });
}

ApiServer::~ApiServer() {
    signal(SIGTERM);
    if (wait() != 0) {
        QTest::qFail("the server did not stop cleanly", __FILE__, __LINE__);
    }
    if (QTest::currentTestFailed() || std::uncaught_exceptions() > 0) {
        qInfo().noquote() << "log of the server\n" << log().right(6000);
    }
}

QString ApiServer::log() const {
    QFile file(folder_.filePath("log"));
    return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

void ApiServer::writeTokens(const QString& tokens) const {
    QSaveFile file(tokenFile());
    if (!file.open(QIODevice::WriteOnly) || file.write(tokens.toUtf8()) < 0 || !file.commit()) {
        throw Error("cannot write the tokens: " + file.errorString());
    }
}

void ApiServer::signal(int number) const {
    if (process_.state() != QProcess::NotRunning) {
        kill(pid_t(process_.processId()), number);
    }
}

int ApiServer::wait() {
    if (process_.state() != QProcess::NotRunning && !process_.waitForFinished(patienceMs)) {
        return -1;
    }
    return process_.exitStatus() == QProcess::NormalExit ? process_.exitCode() : -1;
}

QByteArray ApiServer::request(const QString& token, const QString& line, const QByteArray& body) {
    const QString authorization =
        token.isEmpty() ? QString() : "Authorization: Bearer " + token + "-secret\r\n";
    return (line + " HTTP/1.1\r\nHost: test\r\nConnection: close\r\n" + authorization).toUtf8() +
           "Content-Length: " + QByteArray::number(body.size()) + "\r\n\r\n" + body;
}

Answer ApiServer::ask(const QString& token, const QString& line, const QByteArray& body) const {
    return RawClient(port_, request(token, line, body)).answer();
}

QString ApiServer::trigger(const QString& token, const QString& job, const QByteArray& body) const {
    return ask(token, "POST /v1/jobs/" + job + "/trigger", body).each("id").value(0);
}

QJsonObject ApiServer::outcome(const QString& token, const QString& runId) const {
    QJsonObject answer;
    await("the end of run " + runId, [&] {
        answer = ask(token, "GET /v1/runs/" + runId + "/outcome?wait=5").object();
        return answer["ended"].toBool();
    });
    return answer;
}

} // namespace solocron::test
