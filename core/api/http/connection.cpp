#include "api/http/connection.h"

#include "api/limits.h"

#include <QHostAddress>
#include <QUrl>

#include <gnutls/gnutls.h>
#include <microhttpd.h>
#include <sys/socket.h>

namespace solocron::api {
namespace {

const MHD_ConnectionInfo& infoOf(MHD_Connection* handle, MHD_ConnectionInfoType type) {
    return *MHD_get_connection_info(handle, type);
}

gnutls_session_t sessionOf(MHD_Connection* handle) {
    return static_cast<gnutls_session_t>(infoOf(handle, MHD_CONNECTION_INFO_GNUTLS_SESSION).tls_session);
}

QByteArray headerOf(MHD_Connection* handle, const char* name) {
    return MHD_lookup_connection_value(handle, MHD_HEADER_KIND, name);
}

MHD_Result addQueryItem(void* request, MHD_ValueKind, const char* name, const char* value) {
    static_cast<Request*>(request)->query.emplaceBack(QUrl::fromPercentEncoding(name),
                                                      QUrl::fromPercentEncoding(value));
    return MHD_YES;
}

void checkBodySize(quint64 size) {
    if (size > limits::bodyKiB * 1024) {
        throw Rejection(413, QString("the body is larger than the limit of %1KiB").arg(limits::bodyKiB));
    }
}

QByteArray wholeMessage(const Response& response) {
    QByteArray head = "HTTP/1.1 " + QByteArray::number(response.status) + ' ' +
                      MHD_get_reason_phrase_for(response.status) +
                      "\r\nConnection: close\r\nContent-Type: " + response.type +
                      "\r\nContent-Length: " + QByteArray::number(response.body.size());
    for (const auto& [name, value] : response.headers) {
        head += "\r\n" + name + ": " + value;
    }
    return head + "\r\n\r\n" + response.body;
}

} // namespace

HttpConnection::HttpConnection(MHD_Connection* handle, std::optional<Certificate> certificate)
    : handle_(handle), certificate_(std::move(certificate)) {
    // The library knows only the certificate that it started with.
    if (certificate_) {
        gnutls_credentials_set(sessionOf(handle_), GNUTLS_CRD_CERTIFICATE, certificate_->credentials());
    }
    enter(Stage::Idle, limits::arrival);
}

void HttpConnection::enter(Stage stage, Duration allowed) {
    if (stage_ != Stage::Closed) {
        stage_ = stage;
        deadline_ = BootClock::now() + allowed;
    }
}

void HttpConnection::beginRequest() {
    enter(Stage::Head, limits::arrival);
}

void HttpConnection::readHead(const char* method, const char* path) {
    stage_ = Stage::Body;
    request_ = {.method = method,
                .path = path,
                .authorization = headerOf(handle_, "Authorization"),
                .from =
                    QHostAddress(infoOf(handle_, MHD_CONNECTION_INFO_CLIENT_ADDRESS).client_addr).toString()};
    if (infoOf(handle_, MHD_CONNECTION_INFO_REQUEST_HEADER_SIZE).header_size > limits::headKiB * 1024) {
        throw Rejection(
            431, QString("the URL and headers are larger than the limit of %1KiB").arg(limits::headKiB));
    }
    checkBodySize(headerOf(handle_, "Content-Length").toULongLong());
    MHD_get_connection_values(handle_, MHD_GET_ARGUMENT_KIND, addQueryItem, &request_);
}

/// The library cannot answer in the middle of a body, so what is too much of a chunked one is only counted.
void HttpConnection::readBody(QByteArrayView piece) {
    bodySize_ += piece.size();
    if (bodySize_ <= limits::bodyKiB * 1024) {
        request_.body.append(piece);
    }
}

void HttpConnection::awaitAnswer() {
    checkBodySize(bodySize_);
    enter(Stage::Answering, limits::answer);
    MHD_suspend_connection(handle_);
}

void HttpConnection::answer(Response response) {
    answer_ = std::move(response);
    enter(Stage::Answered, limits::delivery);
    MHD_resume_connection(handle_);
}

bool HttpConnection::send(const Response& response) {
    enter(Stage::Sending, limits::delivery);
    const std::unique_ptr<MHD_Response, void (*)(MHD_Response*)> message(
        MHD_create_response_from_buffer(response.body.size(), const_cast<char*>(response.body.constData()),
                                        MHD_RESPMEM_MUST_COPY),
        MHD_destroy_response);
    const Headers usual{{"Content-Type", response.type},
                        {"Cache-Control", "no-store"},
                        {"X-Content-Type-Options", "nosniff"}};
    if (!message) {
        return false;
    }
    for (const auto& [name, value] : usual + response.headers) {
        MHD_add_response_header(message.get(), name.constData(), value.constData());
    }
    return MHD_queue_response(handle_, response.status, message.get()) == MHD_YES;
}

void HttpConnection::endRequest() {
    ++turn_;
    request_ = {};
    bodySize_ = 0;
    enter(Stage::Idle, limits::arrival);
}

/// The library cannot answer half a request, so this writes to the socket itself, which never blocks.
void HttpConnection::hangUp(const Rejection& why) {
    const int socket = infoOf(handle_, MHD_CONNECTION_INFO_CONNECTION_FD).connect_fd;
    if (stage_ == Stage::Head || stage_ == Stage::Body) {
        const QByteArray message = wholeMessage(why.response());
        if (certificate_) {
            gnutls_record_send(sessionOf(handle_), message.constData(), message.size());
        } else {
            ::send(socket, message.constData(), message.size(), MSG_NOSIGNAL);
        }
    }
    shutdown(socket, SHUT_RDWR);
    stage_ = Stage::Closed;
    deadline_ = BootTime::max();
}

} // namespace solocron::api
