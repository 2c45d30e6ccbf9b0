#pragma once

#include "job/keys/key_columns.h"

#include <QJsonObject>

namespace solocron {

/// A job's keys, each valid by itself, before they are checked against each other and put together.
struct Draft {
    Job job;

    QString expression;
    std::optional<Dialect> dialect;
    QString zone = "UTC";
    Duration spread{};
    QStringList exclusions;
    Shift shift = Shift::None;

    CommandSpec command;
    /// A command that was given as one string, and what runs it.
    QString script;
    QString shell = QStringLiteral("/bin/sh");

    /// Whether an unknown key within a table is passed over.
    bool tolerant = false;
    /// Whether the keys are those of [cluster].
    bool isCluster = false;
};

/// Every job key, in the order of the reference.
const QStringList& jobKeys();
/// The key's row in the key table; null for an unknown key.
const JobKey* findJobKey(const QString& name);

/// Throws KeyError.
void readKey(const Setting& setting, Draft& draft);
Draft readKeys(const QJsonObject& keys);

/// Builds the schedule and the command, and fills in Job::isPlain and the defaults that depend on other keys.
/// Throws KeyError for a bad schedule, having done all that does not depend on it.
void assemble(Draft& draft);

/// Throws KeyError, for `path`, unless this can be a job's name.
void checkJobName(const QString& name, const QStringList& path = {});

} // namespace solocron
