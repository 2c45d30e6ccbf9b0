#include "node/notify/courier.h"

#include "base/error.h"

namespace solocron::node {
namespace {

constexpr Duration answerPatience = 10s;

/// A redirect or a client error stays one, except for a timeout, a conflict, "too early" and "too many".
bool isFinalStatus(int status) {
    return status < 500 && status != 408 && status != 409 && status != 425 && status != 429;
}

store::Attempt attemptFrom(const run::HttpResponse& response) {
    using enum store::Attempt::Result;
    if (response.isSuccess()) {
        return {Delivered};
    }
    if (response.status && isFinalStatus(*response.status)) {
        return {Refused, response.summary()};
    }
    return {Failed, response.summary(), response.retryAfter};
}

store::Attempt attemptFrom(const run::MailResult& result) {
    using enum store::Attempt::Result;
    return {result.error.isEmpty() ? Delivered : result.isFinal ? Refused : Failed, result.error};
}

} // namespace

void Courier::send(Message message, Done done) {
    if (auto* request = std::get_if<run::HttpRequest>(&message)) {
        spawn(post(std::move(*request), std::move(done)));
        return;
    }
    try {
        mail_.send(std::get<run::Mail>(std::move(message)), answerPatience,
                   [done](const run::MailResult& result) { done(attemptFrom(result)); });
    } catch (const Error& error) {
        done({store::Attempt::Result::Failed, error.message()});
    }
}

Task<> Courier::post(run::HttpRequest request, Done done) {
    const run::HttpResponse response = co_await http_.send(request, answerPatience);
    if (!isClosing_) {
        done(attemptFrom(response));
    }
}

} // namespace solocron::node
