#pragma once

#include <QString>

#include <functional>

/// Times here are seconds since the Unix epoch, on the wall clock.
namespace solocron::bench {

/// Whole seconds, from `begin` to just before `end`.
struct Window {
    qint64 begin = 0;
    qint64 end = 0;

    qint64 length() const { return end - begin; }
    bool contains(qint64 second) const { return begin <= second && second < end; }
};

double now();

/// Makes the waits below throw after Ctrl-C, TERM or HUP, so that everything is stopped and removed.
void unwindOnSignals();

void sleepUntil(double time);
/// Throws, naming `what`, if the condition does not hold within five minutes.
void waitFor(const QString& what, const std::function<bool()>& condition);

double rounded(double value, int decimals);

inline constexpr auto everySecond = "* * * * * *";
/// A daily schedule whose next firing is that many hours away.
QString dailyIn(int hours);

} // namespace solocron::bench
