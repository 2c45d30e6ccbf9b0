#pragma once

#include "base/time.h"

#include <optional>

namespace solocron {
struct Zone;
}

/// Times as people type and read them. Job files and JSON have RFC 3339, and use none of this.
namespace solocron::client {

/// The zone of a person's clock.
class PersonalZone {
public:
    /// This computer's, which follows TZ.
    PersonalZone() = default;
    /// An IANA name, or "local". Throws InputError.
    explicit PersonalZone(const QString& name);

    Duration offsetAt(Instant instant) const;
    /// RFC 3339 with the zone's offset, and milliseconds only where there are some.
    QString format(Instant instant) const;

private:
    const Zone* named_ = nullptr;
};

/// Which way a bare length such as `2h`, or a bare time of day such as `09:00`, points.
enum class Looking { Back, Ahead };

/// A time as typed: RFC 3339; a date, a time of day or both, with no offset; `now`; `today`, `yesterday` or
/// `tomorrow`, with or without a time of day; a length, as `2h`, `2h ago` or `in 2h`.
class TypedTime {
public:
    /// Now.
    TypedTime() = default;
    /// Throws InputError.
    TypedTime(const QString& text, Looking looking);

    /// A day begins at its first instant, and a time that the clocks repeat is the earlier one. Throws
    /// InputError for a time of day that the clocks skip.
    Instant at(Instant now, const PersonalZone& zone) const;

private:
    bool readLength(const QString& tidy);
    bool readCalendar(const QString& tidy);

    QString text_;
    Looking looking_ = Looking::Back;
    std::optional<Instant> instant_;
    Duration fromNow_{};
    std::optional<std::chrono::sys_days> date_;
    std::optional<std::chrono::days> fromToday_;
    std::optional<Duration> timeOfDay_;
};

/// Sets the zone of shownTime() for the process, before any thread starts. It is UTC until then.
void showTimesIn(const PersonalZone& zone);

/// A time in a sentence or table that a person will read.
QString shownTime(Instant instant);

} // namespace solocron::client
