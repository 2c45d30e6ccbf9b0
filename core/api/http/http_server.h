#pragma once

#include "api/http/connection.h"
#include "base/alarm.h"
#include "base/task.h"

#include <QSocketNotifier>

#include <map>

struct MHD_Daemon;

namespace solocron::api {

/// HTTP/1.1 from libmicrohttpd, driven by this thread's event loop, so that a slow client or a long wait
/// costs no thread. It holds connections to the limits of size, time and number, and knows no routes.
class HttpServer {
public:
    struct Handler {
        /// Sees a request before its body is read, and may give a refusal.
        std::function<std::optional<Response>(const Request&)> screen;
        /// Must not throw, and must end before the server is destroyed.
        std::function<Task<Response>(Request)> answer;
    };

    /// `address` is as for listenOn(). With a certificate it speaks only TLS. Throws InputError or Error.
    HttpServer(const QString& address, std::optional<Certificate> certificate, Handler handler);
    ~HttpServer();
    Q_DISABLE_COPY_MOVE(HttpServer)

    bool isOnLoopback() const { return isOnLoopback_; }
    /// For the connections that come from now on.
    void replaceCertificate(Certificate certificate) { certificate_ = std::move(certificate); }
    void stopListening();
    /// Whether some request is still to be answered, or its answer to be sent.
    bool isBusy() const;

private:
    struct Callbacks;

    void start(int listener);
    void work();
    void enforceDeadlines();
    void accept(MHD_Connection* handle);
    bool advance(MHD_Connection* handle, const char* method, const char* path, QByteArrayView piece);
    Task<> answer(std::weak_ptr<HttpConnection> connection, Request request, qint64 turn);

    std::optional<Certificate> certificate_;
    Handler handler_;
    bool isOnLoopback_ = false;
    std::map<MHD_Connection*, std::shared_ptr<HttpConnection>> connections_;
    MHD_Daemon* daemon_ = nullptr;
    QSocketNotifier activity_{QSocketNotifier::Read};
    Alarm alarm_{[this] { work(); }};
};

} // namespace solocron::api
