#pragma once

#include "base/task.h"
#include "run/http/http_request.h"

#include <list>
#include <memory>

namespace solocron::run {

struct HttpResponse {
    /// None if no whole response came.
    std::optional<int> status;
    /// Why there is no status. It quotes nothing of the request.
    QString error;
    /// The last request was not sent, for lack of a descriptor, a thread or memory.
    bool lackedRoom = false;
    int redirectsAllowed = 0;
    int redirectsFollowed = 0;
    /// Zero unless the server asks for a rest.
    Duration retryAfter{};

    bool isSuccess() const { return status && *status / 100 == 2; }
    /// The error, or "HTTP status 503".
    QString summary() const;
};

class CurlMulti;
class HttpExchange;

/// Sends each request at most once, on a connection of its own.
class HttpClient {
public:
    HttpClient();
    ~HttpClient();
    Q_DISABLE_COPY_MOVE(HttpClient)

    /// Never throws. The response's body is discarded.
    Task<HttpResponse> send(HttpRequest request, Duration timeout);
    /// Ends the requests under way, whose tasks resume with an error before this returns. Later ones
    /// fail at once. The destructor calls it.
    void close();

private:
    /// Held between requests, so that libcurl keeps the certificate authorities that it has parsed.
    std::shared_ptr<CurlMulti> multi_;
    std::list<HttpExchange*> exchanges_;
    bool closed_ = false;
};

} // namespace solocron::run
