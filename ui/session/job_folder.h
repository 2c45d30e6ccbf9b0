#pragma once

#include <QString>

namespace solocron::ui {

/// The folder of "run jobs on this computer". It is made if it is missing. Throws Error.
QString localJobsFolder();

/// Writes one job's TOML as a new file of the folder, whole or not at all, and returns its path.
/// Throws Error if the folder's jobs would then be invalid, or the file exists.
QString addJobFile(const QString& folder, const QString& name, const QString& toml);

} // namespace solocron::ui
