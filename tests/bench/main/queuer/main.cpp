// solocron-bench-queuer URL NAMESPACE JOB COUNT DELAY_MS BATCH
// An application that triggers runs, each with a key and a short parameter, BATCH to a call.

#include <solocron/solocron.h>

#include <cstdio>

namespace solocron::bench {
namespace {

void queueRuns(const std::vector<std::string>& words) {
    if (words.size() != 6) {
        throw std::invalid_argument("this program is started by solocron-bench");
    }
    Node node(NodeOptions{.url = words[0], .namespaceName = words[1]});
    const int count = std::stoi(words[3]);
    const std::chrono::milliseconds delay(std::stoll(words[4]));
    const size_t batchSize = std::stoul(words[5]);
    std::vector<TriggerOptions> batch;
    for (int order = 0; order < count; ++order) {
        const std::string number = std::to_string(1'000'000 + order);
        batch.push_back({.params = {{"order", number}}, .in = delay, .key = "order-" + number});
        if (batch.size() == batchSize || order + 1 == count) {
            node.triggerMany(words[2], batch);
            batch.clear();
        }
    }
}

} // namespace
} // namespace solocron::bench

int main(int argc, char** argv) {
    try {
        solocron::bench::queueRuns(std::vector<std::string>(argv + 1, argv + argc));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "solocron-bench-queuer: %s\n", error.what());
        return 1;
    }
}
