#include "ui/session/job_folder.h"

#include "base/error.h"
#include "job/files/job_file.h"

#include <QDir>
#include <QRegularExpression>
#include <QStandardPaths>
#include <QTemporaryFile>

namespace solocron::ui {

QString localJobsFolder() {
    const QString folder =
        QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/solocron/jobs";
    if (!QDir().mkpath(folder)) {
        throw Error("Cannot make the folder " + folder + '.');
    }
    return folder;
}

QString addJobFile(const QString& folder, const QString& name, const QString& toml) {
    // Nodes pass over hidden files: the draft is one, and the job's file must not be.
    const QString path =
        QDir(folder).filePath(QString(name).replace(QRegularExpression("^\\."), "_") + ".toml");
    std::vector<JobPtr> jobs =
        jobFilesIn({folder}).isEmpty() ? std::vector<JobPtr>() : loadJobs({folder}).jobs;
    jobs.push_back(parseJobs(toml, path).jobs.at(0));
    checkJobSet(jobs);
    QTemporaryFile draft(QDir(folder).filePath(".new-job-XXXXXX"));
    if (!draft.open() || draft.write(toml.toUtf8()) < 0 || !draft.flush() || !draft.rename(path)) {
        throw Error("Cannot write " + path + ": " + draft.errorString() + '.');
    }
    draft.setAutoRemove(false);
    return path;
}

} // namespace solocron::ui
