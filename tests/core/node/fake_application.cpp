#include "core/node/fake_application.h"

#include <QJsonDocument>

namespace solocron::test {

QJsonObject jsonObject(const QByteArray& text) {
    QJsonParseError error;
    const QJsonDocument document = QJsonDocument::fromJson(text, &error);
    if (error.error != QJsonParseError::NoError) {
        throw Error("not JSON: " + text);
    }
    return document.object();
}

FakeApplication::FakeApplication(const QString& url, const QByteArray& jobs, const QByteArray& more) {
    // It ends with its input, and so with the test.
    self_.start("cat", {});
    self_.waitForStarted();
    hello_ = {{"protocol", 1},
              {"pid", self_.processId()},
              {"application", "shop"},
              {"arguments", QJsonArray{"--redis", url}},
              {"jobs", jsonObject("{\"jobs\":" + jobs + '}').value("jobs")}};
    const QJsonObject others = jsonObject(more);
    for (const QString& field : others.keys()) {
        hello_.insert(field, others[field]);
    }
}

FakeApplication::~FakeApplication() {
    exit();
    if (node_) {
        node_->waitForFinished();
    }
}

QJsonObject FakeApplication::startNode(const QJsonArray& resume) {
    isReady_ = false;
    unread_.clear();
    node_.emplace();
    QObject::connect(&*node_, &QProcess::readyReadStandardOutput, [this] { read(); });
    QObject::connect(&*node_, &QProcess::readyReadStandardError,
                     [this] { log_ += node_->readAllStandardError(); });
    node_->start(programPath("solocron"), {"node", "--worker"});
    QJsonObject hello = hello_;
    if (!welcome_.isEmpty()) {
        hello.insert("session", welcome_.value("session"));
        hello.insert("resume", resume);
    }
    send("hello", hello);
    await("an answer to the hello", [this] { return has("welcome") || has("refused"); });
    return has("welcome") ? welcome_ = next("welcome") : next("refused");
}

void FakeApplication::join(const QJsonArray& resume) {
    if (const QJsonObject answer = startNode(resume); answer["type"] != "welcome") {
        throw Error(answer["message"].toString());
    }
    await("the worker to be ready", [this] { return isReady_; });
}

void FakeApplication::killNode() {
    node_->kill();
    node_->waitForFinished();
}

int FakeApplication::awaitExitOfNode() {
    await("the worker to exit", [this] { return node_->state() == QProcess::NotRunning; });
    return node_->exitStatus() == QProcess::NormalExit ? node_->exitCode() : -1;
}

void FakeApplication::exit() {
    self_.kill();
    self_.waitForFinished();
}

void FakeApplication::send(const char* type, QJsonObject fields) {
    fields.insert("type", type);
    write(QJsonDocument(fields).toJson(QJsonDocument::Compact) + '\n');
}

QJsonObject FakeApplication::next(const QString& type) {
    await("the message " + type, [&] { return has(type); });
    return unread_[type].takeFirst();
}

QJsonObject FakeApplication::ask(const char* type, const QByteArray& fields) {
    send(type, jsonObject(fields));
    return next("answer");
}

void FakeApplication::setFrozen(bool isFrozen) {
    isFrozen_ = isFrozen;
    if (!isFrozen) {
        send("pulse");
    }
}

void FakeApplication::read() {
    while (node_->canReadLine()) {
        const QJsonObject message = jsonObject(node_->readLine());
        if (message["type"] != "pulse") {
            unread_[message["type"].toString()] += message;
            continue;
        }
        isReady_ = message["ready"].toBool();
        recorded_ += message["recorded"].toVariant().toStringList();
        if (!isFrozen_) {
            send("pulse");
        }
    }
}

} // namespace solocron::test
