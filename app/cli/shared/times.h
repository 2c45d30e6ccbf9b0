#pragma once

#include "client/times.h"

#include <CLI/App.hpp>

namespace solocron::cli {

using client::Looking;
using client::shownTime;

/// The value of an option that takes a time. By default, now.
struct When {
    client::TypedTime typed;
    QString option;

    /// A time with no offset is in the zone of --tz. Throws InputError, which names the option.
    Instant at(Instant now) const;
};

/// An option that takes any client::TypedTime. Its help need not list the forms: `help times` does.
CLI::Option* addWhen(CLI::App& command, const char* name, std::optional<When>& target, const char* help,
                     Looking looking = Looking::Back);

/// Adds --tz, unless the command has it; addWhen() and runWithConsole() call this. Its default is
/// SOLOCRON_TZ. With neither, times are typed in this computer's zone, and shown in it on a terminal and in
/// UTC in a pipe. A command without the option, such as `node`, keeps to UTC.
void addZoneOption(CLI::App& command);

} // namespace solocron::cli
