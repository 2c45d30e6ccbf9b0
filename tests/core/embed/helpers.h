#pragma once

#include "support/cluster/cluster.h"
#include "support/main/suite.h"

#include <solocron/solocron.h>

#include <thread>

namespace solocron::test {

inline NodeOptions optionsFor(const Cluster& cluster, const std::string& name = "a") {
    return {.url = cluster.url().toStdString(), .name = name};
}

inline void startAndWait(Node& node) {
    node.start();
    if (!node.waitUntilReady(Duration(patienceMs))) {
        throw std::runtime_error("the node is not ready: " + node.whyNotReady());
    }
}

inline void waitForStop(const std::stop_token& stop) {
    waitUntil("a request to stop", [&] { return stop.stop_requested(); });
}

/// The message of the exception, which must be of this type.
template <typename Exception>
QString messageOf(const std::function<void()>& work) {
    try {
        work();
    } catch (const Exception& error) {
        return error.what();
    }
    return "nothing was thrown";
}

} // namespace solocron::test

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const QString& whole = (text);                                                                       \
        QVERIFY2(whole.contains(part), qPrintable(whole));                                                   \
    } while (false)
