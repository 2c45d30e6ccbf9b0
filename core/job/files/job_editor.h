#pragma once

#include <QJsonObject>

#include <optional>

/// Changing one job in a file's text. These check the TOML and not the jobs: give the result to parseJobs for
/// that. They throw InputError, naming the file.
namespace solocron {

/// A job as its file has it.
struct WrittenJob {
    QJsonObject keys;
    /// The file's [defaults].
    QJsonObject defaults;
};

/// Nothing if the text has no such job.
std::optional<WrittenJob> writtenJob(const QString& text, const QString& fileName, const QString& name);

/// The text in which the job has these keys; it is added if it is not there. Only the values that differ are
/// rewritten, and every comment stays.
QString withJob(const QString& text, const QString& fileName, const QString& name, const QJsonObject& keys);

/// The text without the job and the comments among its keys.
QString withoutJob(const QString& text, const QString& fileName, const QString& name);

} // namespace solocron
