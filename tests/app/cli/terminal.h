#pragma once

#include "support/cluster/cluster.h"
#include "support/main/suite.h"

#include <QJsonArray>
#include <QJsonObject>

namespace solocron::test {

struct Result {
    int status = 0;
    QString out;
    QString err;

    /// Whether it ended with this status, and printed the text on either stream. If not, it logs what it did.
    bool gave(int expectedStatus, const QString& text = {}) const;
    /// Throws unless it succeeded and printed a JSON array.
    QJsonArray json() const;
    /// The item of json() whose `field` has this value; empty if there is none.
    QJsonObject item(const QString& field, const QString& value) const;
};

/// The real program, started as from a shell that has only SOLOCRON_REDIS_URL set.
class Invocation {
public:
    Invocation(const QString& url, const QStringList& arguments, const QString& program = {});

    /// Waits until it has printed the text on standard output.
    void awaitOutput(const QString& text);
    Result finish();

private:
    QTemporaryDir home_;
    QProcess process_;
    QByteArray out_;
};

/// Runs command lines against one Redis, or none.
struct Terminal {
    QString url;

    /// Arguments are split at spaces, except within double quotes.
    Result operator()(const QString& line) const { return run(QProcess::splitCommand(line)); }
    Result run(const QStringList& arguments) const { return Invocation(url, arguments).finish(); }
};

/// A command for a job file that goes on until the cluster's folder has a file named "go".
inline const QString untilGo = "while [ ! -e $DIR/go ]; do sleep 0.05; done";

} // namespace solocron::test
