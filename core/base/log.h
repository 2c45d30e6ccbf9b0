#pragma once

#include <QString>

#include <functional>
#include <initializer_list>

/// The process's log: one line an event, on standard error unless redirected.
namespace solocron::log {

enum class Level { Info, Warning, Error };
enum class Format { Text, Json };

/// A field with an empty value is left out.
struct Field {
    const char* name;
    QString value;
};
using Fields = std::initializer_list<Field>;

struct Settings {
    Level threshold = Level::Info;
    Format format = Format::Text;
    /// Gets each line, without its newline, from any thread. Empty: standard error.
    std::function<void(const QString& line)> sink;
};

void configure(Settings settings);

/// Lets a hot path skip building its fields.
bool enabled(Level level);

void info(const QString& message, Fields fields = {});
void warning(const QString& message, Fields fields = {});
void error(const QString& message, Fields fields = {});

} // namespace solocron::log
