#pragma once

#include "job/keys/setting.h"

#include <span>

// The rows of the key tables in keys.cpp and table_keys.cpp. No column has a default, so a new key does not
// compile until it has answered every question.
namespace solocron {

struct Draft;

/// Whether the value is in Job::publicJson, which goes to Redis.
enum class Secrecy { Secret, Stored };
/// Whether the key decides when the job fires, and so is part of Job::scheduleDigest.
enum class Timing { SetsTimes, NoTimes };
/// What else a job must have for the key to have any effect.
enum class Scope { AnyJob, WithCommand, WithSchedule };
/// Whether `false` is a value of the key, or drops what [defaults] gave it.
enum class FalseMeans { IsFlag, Droppable };

/// Whether a job can be plain with the value that it has for this key, be that the default.
using PlainTest = bool (*)(const Job&);
/// Throws KeyError.
using KeyReader = void (*)(const Setting&, Draft&);

constexpr bool alwaysPlain(const Job& /*job*/) {
    return true;
}

/// A plain job's firings may start at least this late.
inline constexpr Duration plainLateness = 60s;

/// A key within `http`, `lock` or `notify`.
struct MemberKey {
    constexpr MemberKey(const char* name, Secrecy secrecy, PlainTest allowsPlain, KeyReader read)
        : name(name), secrecy(secrecy), allowsPlain(allowsPlain), read(read) {}

    const char* name;
    Secrecy secrecy;
    PlainTest allowsPlain;
    KeyReader read;
};

using MemberKeys = std::span<const MemberKey>;

struct JobKey {
    constexpr JobKey(const char* name, Secrecy secrecy, Timing timing, Scope scope, FalseMeans falseMeans,
                     PlainTest allowsPlain, KeyReader read)
        : name(name), secrecy(secrecy), timing(timing), scope(scope), falseMeans(falseMeans),
          allowsPlain(allowsPlain), read(read) {}

    /// A table, of which each member is secret or stored by itself.
    constexpr JobKey(const char* name, MemberKeys (*members)(), Timing timing, Scope scope,
                     FalseMeans falseMeans, PlainTest allowsPlain, KeyReader read)
        : name(name), secrecy(Secrecy::Secret), members(members), timing(timing), scope(scope),
          falseMeans(falseMeans), allowsPlain(allowsPlain), read(read) {}

    const char* name;
    /// That of the value as a whole.
    Secrecy secrecy;
    /// Null unless it is a table.
    MemberKeys (*members)() = nullptr;
    Timing timing;
    Scope scope;
    FalseMeans falseMeans;
    PlainTest allowsPlain;
    KeyReader read;
};

} // namespace solocron
