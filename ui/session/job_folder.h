#pragma once

#include "job/files/job_editor.h"

#include <QStringList>

/// The job files of this computer. `sources` are the files and folders that its node reads. A file is written
/// whole or not at all, and only if the jobs of all the sources are then valid. All of these throw Error.
namespace solocron::ui {

/// The folder of "run jobs on this computer". It is made if it is missing.
QString localJobsFolder();

struct LocalJob {
    QString name;
    QString path;
    WrittenJob written;
};

LocalJob findLocalJob(const QStringList& sources, const QString& name);

/// Writes one job's TOML as a new file of the folder, and returns its path. The file must not exist.
QString addJobFile(const QStringList& sources, const QString& folder, const QString& name,
                   const QString& toml);

/// Gives the job these keys in an existing file, to which it is added if it is not there.
void writeLocalJob(const QStringList& sources, const QString& path, const QString& name,
                   const QJsonObject& keys);

/// A file that is left with nothing in it goes too, unless the sources name it.
void deleteLocalJob(const QStringList& sources, const LocalJob& job);

} // namespace solocron::ui
