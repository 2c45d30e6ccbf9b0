#include "app/cli/terminal.h"

#include "support/main/paths.h"

#include <QJsonDocument>

namespace solocron::test {

bool Result::gave(int expectedStatus, const QString& text) const {
    const bool did = status == expectedStatus && (out.contains(text) || err.contains(text));
    if (!did) {
        qWarning("status %d\n%s%s", status, qPrintable(out), qPrintable(err));
    }
    return did;
}

QJsonArray Result::json() const {
    const QJsonDocument document = QJsonDocument::fromJson(out.toUtf8());
    if (status != 0 || !document.isArray()) {
        throw Error("expected a JSON array, and got: " + out + err);
    }
    return document.array();
}

QJsonObject Result::item(const QString& field, const QString& value) const {
    const QJsonArray items = json();
    const auto found = std::find_if(items.begin(), items.end(),
                                    [&](const QJsonValue& each) { return each[field] == value; });
    return found == items.end() ? QJsonObject() : found->toObject();
}

Invocation::Invocation(const QString& url, const QStringList& arguments, const QString& program) {
    // An empty config file hides the machine's own.
    QDir(home_.path()).mkdir("solocron");
    QFile(home_.filePath("solocron/config.toml")).open(QIODevice::WriteOnly);
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.remove("SOLOCRON_NAMESPACE");
    environment.insert("SOLOCRON_REDIS_URL", url);
    environment.insert("XDG_CONFIG_HOME", home_.path());
    environment.insert("XDG_STATE_HOME", home_.path());
    process_.setProcessEnvironment(environment);
    process_.start(program.isEmpty() ? programPath("solocron") : program, arguments);
}

void Invocation::awaitOutput(const QString& text) {
    await("the output " + text,
          [&] { return (out_ += process_.readAllStandardOutput()).contains(text.toUtf8()); });
}

Result Invocation::finish() {
    if (process_.state() != QProcess::NotRunning) {
        process_.waitForFinished(2 * patienceMs);
    }
    if (process_.state() != QProcess::NotRunning || process_.error() == QProcess::FailedToStart ||
        process_.exitStatus() == QProcess::CrashExit) {
        throw Error("it crashed or hung: " + process_.arguments().join(' ') + '\n' +
                    process_.readAllStandardError());
    }
    return {process_.exitCode(), out_ + process_.readAllStandardOutput(), process_.readAllStandardError()};
}

} // namespace solocron::test
