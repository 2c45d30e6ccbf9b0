#pragma once

#include "base/errands.h"
#include "base/time.h"
#include "job/files/job_file.h"

#include <QTimer>

#include <exception>
#include <functional>
#include <optional>
#include <vector>

namespace solocron::node {

/// Loads a node's job files, and again when they change. It compares what the paths lead to, so it also sees
/// a swapped symbolic link and files on a network mount. Only a thread of its own touches the files.
class JobWatcher {
public:
    struct Listener {
        std::function<void(const JobSet&)> onLoaded;
        /// A load failed, or onLoaded threw. It is tried again, but the same failure is not told twice.
        std::function<void(const std::exception_ptr&, const QString& message)> onFailed;
    };

    /// Begins the first load. The listener is called from the event loop. Throws Shortage.
    JobWatcher(QStringList paths, Listener listener);

    /// Loads the files now, changed or not.
    void reload();

private:
    struct Look;

    void poll();
    void begin();
    void finish(Look& look);
    void accept(Look& look);
    void fail(const std::exception_ptr& error);

    QStringList paths_;
    Listener listener_;
    bool hasLoaded_ = false;
    bool isLoadWanted_ = true;
    QByteArray loadedStamp_;
    QByteArray lastStamp_;
    /// Set while a look is under way.
    std::optional<BootTime> lookingSince_;
    QString lastFailure_;
    Duration retryPause_ = 0ms;
    BootTime retryAt_ = BootTime::max();
    QTimer timer_;
    Errands errands_{"solocron-files"};
};

} // namespace solocron::node
