#pragma once

// Bad input throws std::invalid_argument, a call out of order std::logic_error, and whatever else
// fails std::runtime_error. Text is UTF-8.
//
// What a node does to your process:
// - Its threads inherit the signal mask of the thread that calls start(), so block what you sigwait() for
//   first. It installs no signal handler, and does not survive fork().
// - Each started node has one solocron-guard child, found in the `bin` folder that goes with the library's,
//   or in $SOLOCRON_HELPER_DIR. Without it the node warns, and a crash leaves its leases to expire.
// - A log sink or a std::stop_callback runs on one of the library's threads. Keep it short, and neither call
//   the node nor destroy a lock there.
// - The first node calls curl_global_init(), and never undoes that. A name lookup that hangs is left to end
//   on its own thread, which may outlast the node.
//
// If your program uses Qt:
// - Make a QCoreApplication before the node, after it or never. If before, destroy the node first. If after,
//   make the node on the thread that will make the application.
// - Qt ignores SIGPIPE from a process's first write to a socket. The library undoes that, unless a
//   QCoreApplication exists. So if you make yours after starting a node, and use Qt's sockets, ignore SIGPIPE
//   yourself.
// - With no application, the library adds a Qt message handler. It drops the harmless warning that TLS or a
//   host name causes, and passes on the rest.

#include <solocron/lock.h>
#include <solocron/log.h>
#include <solocron/node.h>
#include <solocron/run_context.h>
#include <solocron/trigger.h>
