#include "node/membership/job_watcher.h"

#include "base/log.h"
#include "base/shortage.h"
#include "job/files/job_file.h"
#include "job/files/text_file.h"
#include "schedule/duration.h"

#include <QFile>

#include <malloc.h>
#include <sys/stat.h>

#include <algorithm>
#include <utility>

namespace solocron::node {
namespace {

constexpr Duration jobFileInterval = 500ms;
constexpr Duration longestReloadPause = 30s;
constexpr Duration jobFilePatience = 30s;

/// The files that the paths lead to, and a stamp that changes whenever one of them does.
struct JobFiles {
    QStringList names;
    QByteArray stamp = "files";
    /// One of them that can be read only once.
    QString pipe;

    explicit JobFiles(const QStringList& paths) {
        // A folder that cannot be opened would look empty.
        requireDescriptors(2, "read the job files");
        names = jobFilesIn(paths);
        for (const QString& name : std::as_const(names)) {
            add(name);
        }
    }

    void add(const QString& name) {
        struct stat status{};
        const QByteArray path = QFile::encodeName(name);
        stat(path.constData(), &status);
        stamp += path;
        if (S_ISFIFO(status.st_mode)) {
            pipe = name;
            return;
        }
        for (const qint64 number :
             {long(status.st_ino), status.st_size, status.st_ctim.tv_sec, status.st_ctim.tv_nsec}) {
            stamp += ' ' + QByteArray::number(number);
        }
    }
};

QString messageOfFailure(const std::exception_ptr& error) {
    try {
        std::rethrow_exception(error);
    } catch (const std::bad_alloc&) {
        return "there is not enough memory to load the job files";
    } catch (const std::exception& other) {
        return other.what();
    }
}

} // namespace

/// One look at the files, and their load if it is due. It runs on the watcher's thread.
struct JobWatcher::Look {
    QStringList paths;
    bool isFirst = false;
    bool isLoadWanted = false;
    /// The files are also loaded if they still have this stamp: they have changed, and then stayed as they
    /// are.
    QByteArray awaitedStamp;

    QByteArray stamp;
    std::optional<JobSet> set;
    std::exception_ptr error;
    bool changedMeanwhile = false;

    void perform() {
        try {
            const JobFiles before(paths);
            stamp = before.stamp;
            if (isLoadWanted || stamp == awaitedStamp) {
                load(before);
                changedMeanwhile = before.pipe.isEmpty() && JobFiles(paths).stamp != stamp;
            }
        } catch (const std::exception&) {
            error = std::current_exception();
        }
    }

    void load(const JobFiles& files) {
        try {
            if (!isFirst && !files.pipe.isEmpty()) {
                throw InputError(atLine(files.pipe, 0, "a pipe is read only when the node starts"));
            }
            set = loadJobs(files.names.isEmpty() ? paths : files.names);
        } catch (const std::exception&) {
            error = std::current_exception();
        }
        // Parsing takes more memory than the jobs keep.
        malloc_trim(0);
    }
};

JobWatcher::JobWatcher(QStringList paths, Listener listener)
    : paths_(std::move(paths)), listener_(std::move(listener)) {
    begin();
    timer_.callOnTimeout([this] { poll(); });
    timer_.start(jobFileInterval);
}

void JobWatcher::reload() {
    isLoadWanted_ = true;
    if (!lookingSince_) {
        lastFailure_.clear();
        begin();
    }
}

void JobWatcher::poll() {
    if (!lookingSince_) {
        begin();
    } else if (hasLoaded_ && BootClock::now() > *lookingSince_ + jobFilePatience) {
        fail(std::make_exception_ptr(Error("reading the job files has taken more than " +
                                           formatDuration(jobFilePatience) + "; is a mount hung?")));
    }
}

void JobWatcher::begin() {
    const bool isDue = lastStamp_ != loadedStamp_ || BootClock::now() >= retryAt_;
    const auto look = std::make_shared<Look>(Look{.paths = paths_,
                                                  .isFirst = !hasLoaded_,
                                                  .isLoadWanted = std::exchange(isLoadWanted_, false),
                                                  .awaitedStamp = isDue ? lastStamp_ : QByteArray()});
    errands_.run([look] { look->perform(); }, [this, look](const Errands::ThreadHold&) { finish(*look); });
    lookingSince_ = BootClock::now();
}

void JobWatcher::finish(Look& look) {
    lookingSince_.reset();
    lastStamp_ = look.stamp;
    if (look.changedMeanwhile) {
        // What was read may be half of one version. Wait until the files stay as they are.
        lastStamp_.clear();
        loadedStamp_.clear();
    } else if (look.error) {
        loadedStamp_ = look.stamp;
        fail(look.error);
    } else if (look.set) {
        loadedStamp_ = look.stamp;
        accept(look);
    }
}

void JobWatcher::accept(Look& look) {
    for (const QString& warning : std::as_const(look.set->warnings)) {
        log::warning(warning);
    }
    log::info("loaded jobs", {{"count", QString::number(look.set->jobs.size())}});
    try {
        listener_.onLoaded(*look.set);
        hasLoaded_ = true;
        lastFailure_.clear();
        retryPause_ = 0ms;
        retryAt_ = BootTime::max();
    } catch (const std::exception&) {
        fail(std::current_exception());
    }
    look.set.reset();
    malloc_trim(0);
}

/// Every failure is tried again, since a shortage can pass for a fault of the file, such as an unknown zone.
void JobWatcher::fail(const std::exception_ptr& error) {
    const QString message = messageOfFailure(error);
    const bool isNew = std::exchange(lastFailure_, message) != message;
    retryPause_ = isNew ? jobFileInterval : std::min(2 * retryPause_, longestReloadPause);
    retryAt_ = BootClock::now() + retryPause_;
    if (isNew) {
        listener_.onFailed(error, message);
    }
}

} // namespace solocron::node
