#pragma once

#include "cli/shared/times.h"
#include "client/connection.h"

#include <CLI/App.hpp>
#include <QStringList>

namespace solocron::cli {

/// Thrown by a command to end with this status and no message.
struct Exit {
    int status;
};

/// A subcommand. `examples` are lines for the end of its --help. Give it a callback(), which runs
/// under a QCoreApplication and may throw Error, InputError, redis::Error or Exit.
CLI::App& addCommand(CLI::App& app, const char* name, const char* summary, const char* examples);
/// The command's rules and JSON fields, which its --help and man page show before the examples. Write each
/// paragraph on one line, and start a list's descriptions in the column of the options' descriptions.
void addDetails(CLI::App& command, const char* details);

/// An option whose value `read` takes. An InputError from it is given the option's name.
CLI::Option* addParsed(CLI::App& command, const char* name, std::function<void(const QString&)> read,
                       const char* help);
/// An option or, with no dashes in its name, an argument. The target must outlive the parse.
CLI::Option* addText(CLI::App& command, const char* name, QString& target, const char* help);
/// Takes one or more values, and may be repeated.
CLI::Option* addTexts(CLI::App& command, const char* name, QStringList& target, const char* help);
CLI::Option* addNumber(CLI::App& command, const char* name, std::optional<int>& target, int least, int most,
                       const char* help);
CLI::Option* addDuration(CLI::App& command, const char* name, std::optional<Duration>& target,
                         const char* help);
CLI::Option* addFlag(CLI::App& command, const char* name, bool& target, const char* help);
/// Bytes as they were given, which may be none.
CLI::Option* addBytes(CLI::App& command, const char* name, QByteArray& target, const char* help);
/// One of the choices, in any letter case; the target gets its proper spelling.
CLI::Option* addChoice(CLI::App& command, const char* name, QString& target, const QStringList& choices,
                       const char* help);
CLI::Option* addJsonFlag(CLI::App& command, bool& target);

/// --redis, --namespace and the options beside them.
void addConnectionOptions(CLI::App& command, client::Connection& given);

/// The flags, else the environment, else the config file. If none names a Redis, throws an InputError whose
/// first advice is `howToGiveUrl`.
client::Connection requireConnection(const client::Connection& given,
                                     const QString& howToGiveUrl = "pass --redis URL");

} // namespace solocron::cli
