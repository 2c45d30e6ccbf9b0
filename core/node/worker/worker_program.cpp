#include "node/worker/worker_program.h"

#include "base/log.h"
#include "node/worker/worker_node.h"

#include <QEventLoop>

namespace solocron::node {
namespace {

QJsonObject refusalOf(const std::exception_ptr& why) {
    try {
        std::rethrow_exception(why);
    } catch (const run::JobError& error) {
        return {{"message", error.message()}, {"job", error.job()}};
    } catch (const std::exception& error) {
        return {{"message", error.what()}};
    }
}

} // namespace

/// Waits for the hello, and passes all that follows to the node.
class WorkerProgram {
public:
    WorkerProgram(int input, int output, OptionsReader readOptions)
        : readOptions_(std::move(readOptions)), channel_(input, output) {
        channel_.onMessage = [this](const QString& type, const QJsonObject& message) {
            node_ ? node_->take(type, message) : greet(type, message);
        };
        channel_.onGarbage = [this](const QString& fault) {
            node_ ? log::error("the application sent something that is no message", {{"error", fault}})
                  : refuse("the application's " + fault);
        };
        channel_.onClosed = [this] {
            node_ ? node_->channelClosed() : refuse("the channel was closed before a hello");
        };
    }

    int run() {
        loop_.exec();
        if (refusal_) {
            channel_.send("refused", refusalOf(refusal_));
            return 2;
        }
        return node_->hasUnrecordedRuns() ? 1 : 0;
    }

private:
    void greet(const QString& type, const QJsonObject& message) {
        if (refusal_ || type != u"hello") {
            refuse("the application's first message must be hello");
            return;
        }
        try {
            const run::Hello hello = run::readHello(message);
            Options options = readOptions_(hello.arguments);
            options.redis.password = hello.password.isEmpty() ? options.redis.password : hello.password;
            options.redis.sentinelPassword =
                hello.sentinelPassword.isEmpty() ? options.redis.sentinelPassword : hello.sentinelPassword;
            node_.emplace(channel_, hello, options, std::bind_front(&WorkerProgram::end, this));
        } catch (const std::exception&) {
            end(std::current_exception());
        }
    }

    void refuse(const QString& why) { end(std::make_exception_ptr(InputError(why))); }

    void end(std::exception_ptr refusal) {
        refusal_ = refusal_ ? refusal_ : std::move(refusal);
        loop_.quit();
    }

    OptionsReader readOptions_;
    QEventLoop loop_;
    std::exception_ptr refusal_;
    run::Channel channel_;
    std::optional<WorkerNode> node_;
};

int serveApplication(int input, int output, const OptionsReader& readOptions) {
    return WorkerProgram(input, output, readOptions).run();
}

} // namespace solocron::node
