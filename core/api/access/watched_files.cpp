#include "api/access/watched_files.h"

#include "base/log.h"
#include "base/time.h"
#include "job/files/text_file.h"

#include <QFileInfo>

namespace solocron::api {

WatchedFiles::WatchedFiles(QString what, QStringList paths, Loader load)
    : what_(std::move(what)), paths_(std::move(paths)), load_(std::move(load)), applied_(read()) {
    if (!applied_.problem.isEmpty()) {
        throw InputError(applied_.problem);
    }
    load_(applied_.texts);
    timer_.callOnTimeout([this] { look(); });
    timer_.start(500ms);
}

WatchedFiles::Reading WatchedFiles::read() const {
    Reading reading;
    try {
        for (const QString& path : paths_) {
            if (const QFileInfo file(path); file.exists() && !file.isFile()) {
                throw InputError(
                    atLine(path, 0, "it must be a regular file, since it is read again and again"));
            }
            reading.texts += readTextFile(path, 1);
        }
    } catch (const InputError& error) {
        reading.problem = error.message();
    }
    return reading;
}

/// A change counts once it is seen twice. Half of a token file may be valid, and lack a token's `jobs`.
void WatchedFiles::look() {
    const Reading reading = read();
    if (reading == std::exchange(lastSeen_, reading) && reading != applied_) {
        apply(reading);
    }
}

void WatchedFiles::apply(const Reading& reading) {
    applied_ = reading;
    try {
        if (!reading.problem.isEmpty()) {
            throw InputError(reading.problem);
        }
        load_(reading.texts);
        log::info("reloaded the " + what_);
    } catch (const InputError& error) {
        log::error("kept the earlier " + what_, {{"error", error.message()}});
    }
}

} // namespace solocron::api
