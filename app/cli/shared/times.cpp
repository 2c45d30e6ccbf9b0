#include "cli/shared/times.h"

#include "base/error.h"
#include "cli/shared/options.h"

#include <unistd.h>

namespace solocron::cli {
namespace {

client::PersonalZone zoneOfTypedTimes;

void useZone(const QString& name) {
    zoneOfTypedTimes = client::PersonalZone(name);
    client::showTimesIn(zoneOfTypedTimes);
}

void useDefaultZone() {
    if (const QString name = qEnvironmentVariable("SOLOCRON_TZ"); !name.isEmpty()) {
        try {
            useZone(name);
        } catch (const InputError& error) {
            throw InputError("SOLOCRON_TZ: " + error.message());
        }
    } else if (isatty(STDOUT_FILENO) != 0) {
        useZone("local");
    }
}

} // namespace

Instant When::at(Instant now) const {
    try {
        return typed.at(now, zoneOfTypedTimes);
    } catch (const InputError& error) {
        throw InputError(option + ": " + error.message());
    }
}

CLI::Option* addWhen(CLI::App& command, const char* name, std::optional<When>& target, const char* help,
                     Looking looking) {
    const auto read = [&target, name, looking](const QString& text) {
        target = When{client::TypedTime(text, looking), name};
    };
    CLI::Option* option = addParsed(command, name, read, help)->type_name("TIME");
    addZoneOption(command);
    return option;
}

void addZoneOption(CLI::App& command) {
    if (!command.get_option_no_throw("--tz")) {
        command.preparse_callback([](size_t) { useDefaultZone(); });
        addParsed(command, "--tz", useZone,
                  "The zone of times, typed and shown: local, UTC or an IANA name; else SOLOCRON_TZ")
            ->type_name("ZONE");
    }
}

} // namespace solocron::cli
