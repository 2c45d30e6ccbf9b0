// Runs a method every two seconds on one of however many copies of this program are started.
// Usage: solocron-example REDIS_URL [NODE_NAME]

#include <solocron/solocron.h>

#include <csignal>
#include <iostream>

int main(int argc, char** argv) try {
    if (argc < 2) {
        std::cerr << "usage: solocron-example REDIS_URL [NODE_NAME]\n";
        return 2;
    }
    // The node leaves signals to its program. Its threads inherit this mask.
    sigset_t stopSignals;
    sigemptyset(&stopSignals);
    sigaddset(&stopSignals, SIGINT);
    sigaddset(&stopSignals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stopSignals, nullptr);

    solocron::Node node({.url = argv[1], .name = argc > 2 ? argv[2] : ""});
    node.add("method-one", "0/2 * * * * ?", R"(lock = { key = "simpleTask:methodOne", db = 2 })",
             [](const solocron::RunContext& run) {
                 run.write("hello from " + run.node() + "\n");
                 std::cout << "ran " << run.job() << " as run " << run.id() << '\n' << std::flush;
             });
    node.start();
    if (!node.waitUntilReady(std::chrono::seconds(10))) {
        std::cerr << "still waiting: " << node.whyNotReady() << '\n';
    }

    int received = 0;
    sigwait(&stopSignals, &received);
    return 0; // The node's destructor lets a run finish.
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
