#include "embed/sigpipe.h"

#include <QCoreApplication>
#include <QLocalSocket>

#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <mutex>

namespace solocron::embed {
namespace {

void maskSigpipe(int how) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGPIPE);
    pthread_sigmask(how, &set, nullptr);
}

/// Qt sets SIGPIPE to ignored at the process's first write to a socket, and never again.
void spendQtsFirstWrite() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
        return;
    }
    QLocalSocket socket;
    socket.setSocketDescriptor(ends[0]);
    socket.write("!");
    struct sigaction before{};
    sigaction(SIGPIPE, nullptr, &before);
    socket.flush();
    // A program that uses Qt may rely on that side effect for sockets of its own.
    if (!QCoreApplication::instance() || before.sa_handler != SIG_DFL) {
        sigaction(SIGPIPE, &before, nullptr);
    }
    close(ends[1]);
}

} // namespace

void containSigpipe() {
    maskSigpipe(SIG_BLOCK);
    static std::once_flag once;
    std::call_once(once, spendQtsFirstWrite);
}

void unblockSigpipe() {
    maskSigpipe(SIG_UNBLOCK);
}

} // namespace solocron::embed
