#pragma once

#include "job/files/job_file.h"

#include <QFile>
#include <QTemporaryDir>

namespace solocron::test {

/// The job "a" with these keys, which start on line 2 of /jobs/a.toml.
inline Job jobWith(const QString& keys) {
    return *parseJobs("[jobs.a]\n" + keys, "/jobs/a.toml").jobs.at(0);
}

/// The same, with a command added after the keys.
inline Job commandJobWith(const QString& keys) {
    return jobWith(keys + "\ncommand = 'true'");
}

/// Returns the file's path.
inline QString saveIn(const QTemporaryDir& folder, const QString& name, const QByteArray& bytes) {
    QFile file(folder.filePath(name));
    if (!file.open(QFile::WriteOnly) || file.write(bytes) != bytes.size()) {
        throw std::runtime_error("cannot write " + name.toStdString());
    }
    return file.fileName();
}

} // namespace solocron::test
