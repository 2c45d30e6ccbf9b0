#include "run/http/http_transfer.h"

#include <new>

namespace solocron::run {
namespace {

constexpr size_t mostHeaderBytes = 256 * 1024;
const char* const notHttp = "the response is not valid HTTP";

} // namespace

HttpTransfer::HttpTransfer(HttpRequest request, const HttpExchange::Handlers& handlers,
                           std::function<void(HttpResponse)> done)
    : request_(std::move(request)), handlers_(handlers),
      // The login goes in a header: told of it, libcurl might answer a 401 with a second request.
      curl_(parseHttpUrl(request_.url).adjusted(QUrl::RemoveUserInfo | QUrl::RemoveFragment),
            request_.proxy) {
    setHeaders();
    setMessage();
    setCallbacks();
    curl_.start([this, done = std::move(done)](CURLcode code) {
        HttpResponse response = responseFor(code);
        response.retryAfter = curl_.retryAfter();
        done(std::move(response));
    });
}

void HttpTransfer::setHeaders() {
    for (const QByteArray& line : curlHeaderLines(request_)) {
        curl_slist* first = curl_slist_append(headers_.get(), line.constData());
        if (first == nullptr) {
            throw std::bad_alloc();
        }
        if (!headers_) {
            headers_.reset(first);
        }
    }
    curl_.set(CURLOPT_HTTPHEADER, headers_.get());
}

void HttpTransfer::setMessage() {
    curl_.set(CURLOPT_HTTP_VERSION, long(CURL_HTTP_VERSION_1_1));
    curl_.set(CURLOPT_PATH_AS_IS, 1L);
    curl_.set(CURLOPT_HTTP_CONTENT_DECODING, 0L);
    curl_.set(CURLOPT_CUSTOMREQUEST, request_.method.constData());
    curl_.set(CURLOPT_NOBODY, long(request_.method == "HEAD"));
    if (!request_.body.isEmpty()) {
        curl_.set(CURLOPT_POSTFIELDSIZE_LARGE, curl_off_t(request_.body.size()));
        curl_.set(CURLOPT_POSTFIELDS, request_.body.constData());
    }
}

void HttpTransfer::setCallbacks() {
    curl_.set(CURLOPT_PREREQFUNCTION, &onConnected);
    curl_.set(CURLOPT_PREREQDATA, this);
    curl_.set(CURLOPT_HEADERFUNCTION, &onHeader);
    curl_.set(CURLOPT_HEADERDATA, this);
    curl_.set(CURLOPT_WRITEFUNCTION, &onBody);
    curl_.set(CURLOPT_WRITEDATA, this);
}

/// Comes last thing before the request is written. It comes again if libcurl means to resend the request, as
/// it does when a job's own Expect header is answered with 417.
int HttpTransfer::onConnected(void* self, char* /*remoteAddress*/, char* /*localAddress*/, int /*remotePort*/,
                              int /*localPort*/) {
    auto* transfer = static_cast<HttpTransfer*>(self);
    if (transfer->isSent_) {
        return CURL_PREREQFUNC_ABORT;
    }
    transfer->isSent_ = transfer->handlers_.maySend();
    return transfer->isSent_ ? CURL_PREREQFUNC_OK : CURL_PREREQFUNC_ABORT;
}

/// Interim responses and trailers count towards the limit, since libcurl keeps them all.
size_t HttpTransfer::onHeader(char* bytes, size_t /*one*/, size_t count, void* self) {
    auto* transfer = static_cast<HttpTransfer*>(self);
    transfer->headerBytes_ += count;
    if (transfer->headerBytes_ > mostHeaderBytes) {
        transfer->refusal_ = "the response has more than 256 KiB of headers";
    } else if (!transfer->head_.isComplete) {
        transfer->readHeaderLine(QByteArray(bytes, qsizetype(count)).trimmed());
    }
    return transfer->refusal_.isEmpty() ? count : CURL_WRITEFUNC_ERROR;
}

size_t HttpTransfer::onBody(char* bytes, size_t /*one*/, size_t count, void* self) {
    const auto* transfer = static_cast<HttpTransfer*>(self);
    if (!transfer->locationToFollow()) {
        transfer->handlers_.body(QByteArrayView(bytes, qsizetype(count)));
    }
    return count;
}

void HttpTransfer::readHeaderLine(const QByteArray& line) {
    const QByteArray name = line.left(line.indexOf(':')).toLower();
    if (head_.status == 0) {
        readStatusLine(line);
    } else if (line.isEmpty() && head_.status < 200) {
        head_ = {};
    } else if (line.isEmpty()) {
        head_.isComplete = true;
    } else if (name == "location") {
        head_.location = line.mid(name.size() + 1).trimmed();
    } else if (name == "content-length" || name == "transfer-encoding") {
        head_.isDelimited = true;
    }
}

/// libcurl takes some lines with no status for 200.
void HttpTransfer::readStatusLine(const QByteArray& line) {
    head_.status = line.split(' ').value(1).toInt();
    if (!line.startsWith("HTTP/1.") || head_.status < 100 || head_.status > 999) {
        refusal_ = notHttp;
    }
}

std::optional<QByteArray> HttpTransfer::locationToFollow() const {
    return request_.redirects > 0 && isRedirectStatus(head_.status) ? head_.location : std::nullopt;
}

HttpResponse HttpTransfer::responseFor(CURLcode code) const {
    if (!isSent_) {
        return {.error = code == CURLE_ABORTED_BY_CALLBACK ? "the request was not sent" : curl_.explain(code),
                .lackedRoom = curl_.lackedRoom(code)};
    }
    if (!refusal_.isEmpty()) {
        return {.error = refusal_};
    }
    switch (code) {
    case CURLE_OK:
    case CURLE_ABORTED_BY_CALLBACK:
        return head_.isComplete ? HttpResponse{.status = head_.status} : responseAtHangUp();
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_SEND_ERROR:
        return responseAtHangUp();
    case CURLE_RECV_ERROR:
        return curl_.endedAbruptly()
                   ? responseAtHangUp()
                   : HttpResponse{.error = curl_.lostConnection() ? curl_.explain(code) : notHttp};
    case CURLE_WEIRD_SERVER_REPLY:
    case CURLE_UNSUPPORTED_PROTOCOL:
        return {.error = notHttp};
    case CURLE_OUT_OF_MEMORY:
        return {.error = "a header is too long, or memory ran out"};
    default:
        return {.error = curl_.explain(code)};
    }
}

HttpResponse HttpTransfer::responseAtHangUp() const {
    if (head_.isComplete && !head_.isDelimited) {
        return {.status = head_.status};
    }
    return {.error = headerBytes_ == 0 ? "the server hung up without answering"
                                       : "the server hung up in the middle of its response"};
}

} // namespace solocron::run
