#include "store/reading/queries_pipeline.h"

#include <numeric>

namespace solocron::store {
namespace {

constexpr size_t pipelineWindow = 2000;

void judgeRejection(const redis::Error& error, const QByteArray& key, WrongType wrongType) {
    if (error.failure() != redis::Failure::Rejected || !error.message().contains("WRONGTYPE")) {
        throw error;
    }
    if (wrongType == WrongType::Throw) {
        throw WrongTypeError(
            QString("the key %1 holds a type of data that Solocron did not write; rename or delete it")
                .arg(QString::fromUtf8(key)));
    }
}

} // namespace

redis::Command commandOn(const char* name, const QByteArray& key, const QByteArrayList& rest) {
    redis::Command command;
    command.arguments = QByteArrayList{name, key} + rest;
    command.key = key;
    return command;
}

Task<Replies> pipeline(redis::Client* redis, std::vector<redis::Command> commands, WrongType wrongType) {
    Replies replies(commands.size());
    for (size_t first = 0; first < commands.size(); first += pipelineWindow) {
        std::vector<Task<redis::Reply>> calls;
        for (size_t index = first; index < std::min(first + pipelineWindow, commands.size()); ++index) {
            calls.push_back(redis->call(commands[index]));
        }
        for (size_t index = 0; index < calls.size(); ++index) {
            try {
                replies[first + index] = co_await std::move(calls[index]);
            } catch (const redis::Error& error) {
                judgeRejection(error, commands[first + index].key, wrongType);
            }
        }
    }
    co_return replies;
}

Task<redis::Reply> ask(redis::Client* redis, redis::Command command) {
    std::vector<redis::Command> commands{std::move(command)};
    Replies replies = co_await pipeline(redis, std::move(commands));
    co_return std::move(replies.front());
}

Task<std::vector<QByteArrayList>> scanEach(redis::Client* redis, const char* scan, QByteArrayList keys,
                                           WrongType wrongType) {
    std::vector<QByteArrayList> items(keys.size());
    std::vector<std::pair<qsizetype, QByteArray>> open;
    open.reserve(keys.size());
    for (qsizetype index = 0; index < keys.size(); ++index) {
        open.emplace_back(index, "0");
    }
    while (!open.empty()) {
        std::vector<redis::Command> commands;
        commands.reserve(open.size());
        for (const auto& [index, cursor] : open) {
            commands.push_back(commandOn(scan, keys[index], {cursor, "COUNT", "2000"}));
        }
        const Replies pages = co_await pipeline(redis, std::move(commands), wrongType);
        for (size_t page = 0; page < pages.size(); ++page) {
            open[page].second = pages[page][0].bytes;
            for (const redis::Reply& item : pages[page][1].items) {
                items[open[page].first] += item.bytes;
            }
        }
        std::erase_if(open, [](const auto& key) { return key.second == "0" || key.second.isEmpty(); });
    }
    co_return items;
}

} // namespace solocron::store
