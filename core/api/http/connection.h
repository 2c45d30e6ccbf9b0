#pragma once

#include "api/http/certificate.h"
#include "api/message.h"
#include "base/time.h"

#include <optional>

struct MHD_Connection;

namespace solocron::api {

/// One client's connection, with the request that it is on. At every stage it has a deadline.
class HttpConnection {
public:
    enum class Stage {
        /// Before a request's first line, which includes the TLS handshake.
        Idle,
        Head,
        Body,
        /// The library has set it aside until there is an answer.
        Answering,
        /// It has an answer, which the library has yet to fetch.
        Answered,
        Sending,
        /// The library has yet to notice that it was hung up.
        Closed,
    };

    HttpConnection(MHD_Connection* handle, std::optional<Certificate> certificate);

    Stage stage() const { return stage_; }
    BootTime deadline() const { return deadline_; }
    const Request& request() const { return request_; }
    /// Counts its requests, so that a late answer is not taken for the next one's.
    qint64 turn() const { return turn_; }

    void beginRequest();
    /// Throws Rejection if the head, or the body that it announces, is too large.
    void readHead(const char* method, const char* path);
    void readBody(QByteArrayView piece);
    /// Sets the connection aside. Throws Rejection if the body was too large.
    void awaitAnswer();
    void answer(Response response);
    /// Hands the answer to the library. These two say whether it was taken.
    bool sendAnswer() { return send(std::exchange(answer_, {})); }
    bool send(const Response& response);
    void endRequest();

    /// Closes it. A client in the middle of a request is told why.
    void hangUp(const Rejection& why);

private:
    void enter(Stage stage, Duration allowed);

    MHD_Connection* handle_;
    std::optional<Certificate> certificate_;
    Stage stage_ = Stage::Idle;
    BootTime deadline_;
    qint64 turn_ = 0;
    Request request_;
    qint64 bodySize_ = 0;
    Response answer_;
};

} // namespace solocron::api
