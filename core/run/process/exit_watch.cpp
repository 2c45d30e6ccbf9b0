#include "run/process/exit_watch.h"

#include "base/error.h"
#include "run/process/poller.h"

#include <sys/syscall.h>

namespace solocron::run {
namespace {

Descriptor handleOfProcess(int pid) {
    const int number = static_cast<int>(syscall(SYS_pidfd_open, pid, 0));
    if (number < 0 && (errno == ESRCH || errno == EINVAL)) {
        throw InputError(QString("there is no process with the pid %1").arg(pid));
    }
    return opened(number, "open a pidfd");
}

} // namespace

ExitWatch::ExitWatch(int pid, std::function<void()> exited)
    : process_(handleOfProcess(pid)), notifier_(process_.get(), QSocketNotifier::Read) {
    QObject::connect(&notifier_, &QSocketNotifier::activated, &notifier_, [this, exited = std::move(exited)] {
        notifier_.setEnabled(false);
        exited();
    });
}

} // namespace solocron::run
