#pragma once

#include <CLI/App.hpp>
#include <QString>

/// The words of a command line, before the parser has them.
namespace solocron::cli {

using Words = std::vector<std::string>;

/// Null if there is none.
const CLI::App* commandNamed(const CLI::App& parent, const std::string& name);

/// The option that a word such as `--limit` or `--limit=5` names; null if the command has none.
const CLI::Option* optionNamed(const CLI::App& command, const std::string& word);
const CLI::Option* optionOfAnyCommand(const CLI::App& app, const std::string& word);

/// Whether it is a connection option or --tz, which mean the same to every command.
bool isShared(const CLI::Option& option);

/// Whether the option takes a value, and so is not a flag.
bool takesValue(const CLI::Option& option);

/// Moves the options that come before the command's name to just after it, and leaves other lines as they
/// are. So that an alias can lead with them, an option that is given again later is dropped, as is a
/// shared option that the command has no use for.
Words withCommandFirst(const CLI::App& app, const Words& words);

/// For a message. What was typed in the wrong place may be a password, so a URL's user part and an option's
/// value stay out.
QString harmless(const std::string& word);

} // namespace solocron::cli
