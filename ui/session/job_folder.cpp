#include "ui/session/job_folder.h"

#include "base/error.h"
#include "job/files/job_file.h"
#include "job/files/text_file.h"

#include <QDir>
#include <QRegularExpression>
#include <QSaveFile>
#include <QStandardPaths>
#include <QTemporaryFile>

namespace solocron::ui {
namespace {

QString jobFileText(const QString& path) {
    constexpr qint64 largestMiB = 64;
    return readTextFile(path, largestMiB);
}

void checkWithOthers(const QStringList& sources, const QString& path, const QString& text) {
    QStringList others = jobFilesIn(sources);
    others.removeAll(path);
    std::vector<JobPtr> jobs = loadJobs(others).jobs;
    std::ranges::copy(parseJobs(text, path).jobs, std::back_inserter(jobs));
    checkJobSet(jobs);
}

void replaceJobFile(const QStringList& sources, const QString& path, const QString& text) {
    checkWithOthers(sources, path, text);
    QSaveFile file(path);
    if (!file.open(QIODevice::WriteOnly) || file.write(text.toUtf8()) < 0 || !file.commit()) {
        throw Error("Cannot write " + path + ": " + file.errorString() + '.');
    }
}

} // namespace

QString localJobsFolder() {
    const QString folder =
        QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/solocron/jobs";
    if (!QDir().mkpath(folder)) {
        throw Error("Cannot make the folder " + folder + '.');
    }
    return folder;
}

LocalJob findLocalJob(const QStringList& sources, const QString& name) {
    std::optional<InputError> unreadable;
    for (const QString& path : jobFilesIn(sources)) {
        try {
            if (const auto written = writtenJob(jobFileText(path), path, name)) {
                return {name, path, *written};
            }
        } catch (const InputError& error) {
            unreadable = error;
        }
    }
    throw unreadable.value_or(InputError(
        "The job " + name + " is not in this computer's files. Change it where its nodes read it."));
}

QString addJobFile(const QStringList& sources, const QString& folder, const QString& name,
                   const QString& toml) {
    // Nodes pass over hidden files: the draft is one, and the job's file must not be.
    const QString path =
        QDir(folder).filePath(QString(name).replace(QRegularExpression("^\\."), "_") + ".toml");
    checkWithOthers(sources, path, toml);
    QTemporaryFile draft(QDir(folder).filePath(".new-job-XXXXXX"));
    if (!draft.open() || draft.write(toml.toUtf8()) < 0 || !draft.flush() || !draft.rename(path)) {
        throw Error("Cannot write " + path + ": " + draft.errorString() + '.');
    }
    draft.setAutoRemove(false);
    return path;
}

void writeLocalJob(const QStringList& sources, const QString& path, const QString& name,
                   const QJsonObject& keys) {
    replaceJobFile(sources, path, withJob(jobFileText(path), path, name, keys));
}

void deleteLocalJob(const QStringList& sources, const LocalJob& job) {
    const QString rest = withoutJob(jobFileText(job.path), job.path, job.name);
    QFile file(job.path);
    if (!rest.trimmed().isEmpty() || sources.contains(job.path)) {
        replaceJobFile(sources, job.path, rest);
    } else if (!file.remove()) {
        throw Error("Cannot delete " + job.path + ": " + file.errorString() + '.');
    }
}

} // namespace solocron::ui
