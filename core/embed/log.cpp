#include "embed/log.h"

#include "base/log.h"

#include <solocron/log.h>

#include <mutex>

namespace solocron {

void embed::quietenLogOnce() {
    static std::once_flag once;
    std::call_once(once, [] { log::configure({.threshold = log::Level::Warning}); });
}

void setLog(LogLevel threshold, std::function<void(std::string_view line)> sink) {
    embed::quietenLogOnce();
    log::Settings settings{.threshold = static_cast<log::Level>(threshold)};
    if (sink) {
        settings.sink = [sink = std::move(sink)](const QString& line) { sink(line.toStdString()); };
    }
    log::configure(std::move(settings));
}

} // namespace solocron
