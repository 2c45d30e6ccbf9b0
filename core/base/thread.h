#pragma once

class QThread;

namespace solocron {

/// Ends the event loop of a thread, and waits until what libraries keep for that thread is freed.
/// QThread::wait() returns before that, and OpenSSL's cleanup of a thread must not race with its own at exit.
void quitAndJoin(QThread& thread);

} // namespace solocron
