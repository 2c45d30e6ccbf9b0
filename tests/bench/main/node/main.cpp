// solocron-bench-node URL NAMESPACE NAME STEM [PREFIX COUNT SCHEDULE OPTIONS quick|printing|long]...
// A program as a user would write it. Each group of jobs records its starts in the file STEM.PREFIX.

#include "tests/bench/main/start_record.h"

#include <solocron/solocron.h>

#include <condition_variable>
#include <csignal>
#include <cstdio>
#include <span>
#include <vector>

namespace solocron::bench {
namespace {

constexpr size_t fixedWords = 4;
constexpr size_t wordsInGroup = 5;

/// The C library buffers and locks the file.
void record(std::FILE* file, std::uint32_t job, const RunContext& run) {
    const std::int64_t start = nowMicroseconds();
    const auto due = std::chrono::floor<std::chrono::seconds>(run.scheduledAt().time_since_epoch());
    const StartRecord entry{job, std::uint32_t(due.count()), start};
    std::fwrite(&entry, sizeof entry, 1, file);
}

void waitForEither(const std::stop_token& first, const std::stop_token& second) {
    std::stop_source either;
    const std::stop_callback onFirst(first, [&] { either.request_stop(); });
    const std::stop_callback onSecond(second, [&] { either.request_stop(); });
    std::mutex mutex;
    std::unique_lock lock(mutex);
    std::condition_variable_any().wait(lock, either.get_token(), [] { return false; });
}

Node::Callable callable(std::FILE* file, std::uint32_t job, const std::string& behaviour,
                        const std::stop_token& exiting) {
    if (behaviour == "quick") {
        return [file, job](const RunContext& run) { record(file, job, run); };
    }
    if (behaviour == "printing") {
        return [file, job](const RunContext& run) {
            record(file, job, run);
            run.write("job " + std::to_string(job) +
                      " has synchronised 1,204 orders, and none was refused\n");
        };
    }
    return [file, job, exiting](const RunContext& run) {
        record(file, job, run);
        std::fflush(file);
        waitForEither(run.stopToken(), exiting);
    };
}

void addGroup(Node& node, const std::string& stem, std::span<const std::string> group,
              const std::stop_token& exiting) {
    const std::string path = stem + '.' + group[0];
    std::FILE* file = std::fopen(path.c_str(), "we"); // Flushed and closed at exit.
    if (file == nullptr) {
        throw std::runtime_error("cannot write " + path);
    }
    const auto count = std::uint32_t(std::stoul(group[1]));
    for (std::uint32_t job = 0; job < count; ++job) {
        node.add(group[0] + std::to_string(job), group[2], group[3], callable(file, job, group[4], exiting));
    }
}

void serveUntil(const sigset_t& signals, Node& node) {
    for (const timespec noWait{}; !node.waitUntilReady(std::chrono::milliseconds(100));) {
        if (sigtimedwait(&signals, nullptr, &noWait) > 0) {
            return;
        }
    }
    std::fputs("ready to claim firings\n", stderr);
    int caught = 0;
    sigwait(&signals, &caught);
}

void runNode(std::span<const std::string> words) {
    if (words.size() % wordsInGroup != fixedWords) {
        throw std::invalid_argument("this program is started by solocron-bench");
    }
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);

    std::stop_source exiting;
    Node node(NodeOptions{.url = words[0], .namespaceName = words[1], .name = words[2]});
    for (size_t at = fixedWords; at < words.size(); at += wordsInGroup) {
        addGroup(node, words[3], words.subspan(at, wordsInGroup), exiting.get_token());
    }
    node.start();
    serveUntil(signals, node);
    exiting.request_stop();
    node.stop();
}

} // namespace
} // namespace solocron::bench

int main(int argc, char** argv) {
    try {
        solocron::bench::runNode(std::vector<std::string>(argv + 1, argv + argc));
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "solocron-bench-node: %s\n", error.what());
        return 1;
    }
}
