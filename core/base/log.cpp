#include "base/log.h"

#include "base/text.h"
#include "base/time.h"

#include <QJsonDocument>
#include <QJsonObject>

#include <array>
#include <atomic>
#include <cstdio>
#include <mutex>

namespace solocron::log {
namespace {

std::mutex settingsMutex;
Settings current;
std::atomic<Level> threshold = Level::Info;

QString levelName(Level level) {
    constexpr std::array names{"info", "warning", "error"};
    return names.at(static_cast<size_t>(level));
}

QString textLine(Level level, const QString& message, Fields fields) {
    QString line = formatMeasured(wallClock()) + ' ' + levelName(level) + ' ' + printable(message);
    for (const auto& [name, value] : fields) {
        if (value.isEmpty()) {
            continue;
        }
        const bool quoted = value.contains(' ') || value.contains('"');
        const QString shown = printable(value).replace('"', "\\\"");
        line += QString(" ") + name + '=' + (quoted ? '"' + shown + '"' : shown);
    }
    return line;
}

QString jsonLine(Level level, const QString& message, Fields fields) {
    QJsonObject line{
        {"time", formatMeasured(wallClock())}, {"level", levelName(level)}, {"message", message}};
    for (const auto& [name, value] : fields) {
        if (!value.isEmpty()) {
            line.insert(name, value);
        }
    }
    return QString::fromUtf8(QJsonDocument(line).toJson(QJsonDocument::Compact));
}

void writeLine(Level level, const QString& message, Fields fields) {
    if (!enabled(level)) {
        return;
    }
    const std::scoped_lock lock(settingsMutex);
    const QString line = (current.format == Format::Json ? jsonLine : textLine)(level, message, fields);
    if (current.sink) {
        current.sink(line);
    } else {
        std::fputs((line.toUtf8() + '\n').constData(), stderr);
    }
}

} // namespace

void configure(Settings settings) {
    const std::scoped_lock lock(settingsMutex);
    threshold = settings.threshold;
    current = std::move(settings);
}

bool enabled(Level level) {
    return level >= threshold;
}

void info(const QString& message, Fields fields) {
    writeLine(Level::Info, message, fields);
}

void warning(const QString& message, Fields fields) {
    writeLine(Level::Warning, message, fields);
}

void error(const QString& message, Fields fields) {
    writeLine(Level::Error, message, fields);
}

} // namespace solocron::log
