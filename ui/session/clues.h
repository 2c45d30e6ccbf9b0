#pragma once

#include "client/console.h"
#include "client/lookup/definitions.h"

namespace solocron::ui {

/// What `solocron why` says, with the job's health at that moment.
struct Account {
    Health health;
    QString sentence;
};

Task<Account> readAccount(client::Console* console, QString name);

/// What helps to see why a job is in trouble.
struct Clues {
    /// The run that is to blame, and the end of its output.
    std::optional<Run> run;
    QByteArray outputEnd;
    client::Definition definition;
};

/// `slowRun` is the run to blame. With none, a failing job's is its latest failure that is left to mend.
Task<Clues> readClues(client::Console* console, QString job, std::optional<Run> slowRun, bool isFailing);

/// The last lines that are not blank, as plain text.
QString lastLinesOf(const QByteArray& output, int count);
/// `timeout: "5m" → "1m"` for each key that differs from the definition before, each value cut to `limit`.
QStringList changesIn(const client::Definition& definition, int limit);
/// When and where the definition in force came in, and what changed with it.
QString changeText(const client::Definition& definition, std::optional<Instant> succeededAt, Instant now);

} // namespace solocron::ui
