#pragma once

#include "ui/session/saved_connection.h"

#include <QStringList>

#include <optional>

namespace solocron::desktop {

struct Options {
    /// With no URL if nothing gives one.
    client::Connection connection;
    /// The saved connections to open in its place: as named, and once completed, as found.
    QStringList savedNames;
    QList<ui::SavedConnection> saved;
    QStringList jobPaths;
    bool readOnly = false;
    bool demo = false;
};

/// Nothing if it has answered --help or --version. Throws InputError.
std::optional<Options> parseOptions(int argc, char** argv);

/// Adds what the environment and config.toml give, and finds what is wrong before a window opens.
/// Needs the application object. Throws InputError.
Options completed(Options options);

} // namespace solocron::desktop
