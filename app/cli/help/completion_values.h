#pragma once

#include <CLI/App.hpp>
#include <QHash>
#include <QStringList>

#include <optional>

namespace solocron::cli {

/// An option or argument whose value is being typed.
struct Blank {
    const CLI::App& app;
    const CLI::App& command;
    const CLI::Option& option;
    /// The values earlier on the line, by names such as "--redis" and "JOB".
    const QHash<QString, QString>& given;
};

/// What could fill it, going by its name and its type, so a new command's JOB or --node needs no code here.
/// Nothing where a file's name fits. The list is empty if Redis is needed, and does not answer in 2 s.
std::optional<QStringList> valuesOf(const Blank& blank, const QString& typed);

QStringList commandNames(const CLI::App& parent);

} // namespace solocron::cli
