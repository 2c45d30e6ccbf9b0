#include "api/http/http_server.h"

#include "api/limits.h"
#include "base/listen_address.h"

#include <QTcpServer>

#include <fcntl.h>
#include <microhttpd.h>
#include <unistd.h>

#include <cstring>

namespace solocron::api {

using Stage = HttpConnection::Stage;

/// What the library calls.
struct HttpServer::Callbacks {
    static HttpServer& server(void* self) { return *static_cast<HttpServer*>(self); }

    static void connectionChanged(void* self, MHD_Connection* handle, void**,
                                  MHD_ConnectionNotificationCode code) {
        if (code == MHD_CONNECTION_NOTIFY_STARTED) {
            server(self).accept(handle);
        } else {
            server(self).connections_.erase(handle);
        }
    }

    static void* requestBegan(void* self, const char*, MHD_Connection* handle) {
        server(self).connections_.at(handle)->beginRequest();
        return nullptr;
    }

    static MHD_Result requestAdvanced(void* self, MHD_Connection* handle, const char* path,
                                      const char* method, const char*, const char* piece, size_t* size,
                                      void**) {
        const QByteArrayView taken(piece, static_cast<qsizetype>(std::exchange(*size, 0)));
        return server(self).advance(handle, method, path, taken) ? MHD_YES : MHD_NO;
    }

    static void requestEnded(void* self, MHD_Connection* handle, void**, MHD_RequestTerminationCode) {
        server(self).connections_.at(handle)->endRequest();
    }

    /// Decoding a whole path would let %2F make a new segment, and %00 cut off the rest.
    static size_t leaveEncoded(void*, MHD_Connection*, char* text) { return std::strlen(text); }
};

HttpServer::HttpServer(const QString& address, std::optional<Certificate> certificate, Handler handler)
    : certificate_(std::move(certificate)), handler_(std::move(handler)) {
    QTcpServer listener;
    listener.setListenBacklogSize(limits::connections);
    listenOn(listener, address);
    isOnLoopback_ = listener.serverAddress().isLoopback();
    start(fcntl(static_cast<int>(listener.socketDescriptor()), F_DUPFD_CLOEXEC, 0));
    activity_.setSocket(MHD_get_daemon_info(daemon_, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    QObject::connect(&activity_, &QSocketNotifier::activated, [this] { work(); });
    activity_.setEnabled(true);
    // The library begins to watch the listener on its first turn.
    alarm_.set(BootClock::now());
}

void HttpServer::start(int listener) {
    std::vector<MHD_OptionItem> options{
        {MHD_OPTION_LISTEN_SOCKET, listener, nullptr},
        // Connections that were hung up count until the library has noticed.
        {MHD_OPTION_CONNECTION_LIMIT, limits::connections + 64, nullptr},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, 4 * limits::headKiB * 1024, nullptr}};
    const auto addText = [&options](MHD_OPTION option, const char* text) {
        options.push_back({option, 0, const_cast<char*>(text)});
    };
    if (certificate_) {
        addText(MHD_OPTION_HTTPS_MEM_CERT, certificate_->chain().constData());
        addText(MHD_OPTION_HTTPS_MEM_KEY, certificate_->key().constData());
        addText(MHD_OPTION_HTTPS_PRIORITIES, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1");
    }
    options.push_back({MHD_OPTION_END, 0, nullptr});
    const unsigned flags =
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | (certificate_ ? MHD_USE_TLS : MHD_NO_FLAG);
    // clang-format off
    daemon_ = listener < 0 ? nullptr : MHD_start_daemon(flags, 0, nullptr, nullptr, Callbacks::requestAdvanced, this,
        MHD_OPTION_NOTIFY_CONNECTION, Callbacks::connectionChanged, this,
        MHD_OPTION_URI_LOG_CALLBACK, Callbacks::requestBegan, this,
        MHD_OPTION_NOTIFY_COMPLETED, Callbacks::requestEnded, this,
        MHD_OPTION_UNESCAPE_CALLBACK, Callbacks::leaveEncoded, this,
        MHD_OPTION_ARRAY, options.data(), MHD_OPTION_END);
    // clang-format on
    if (daemon_ == nullptr) {
        throw Error("cannot start the HTTP server; check the limit of open files");
    }
}

HttpServer::~HttpServer() {
    activity_.setEnabled(false);
    MHD_stop_daemon(daemon_);
}

void HttpServer::stopListening() {
    if (const int listener = MHD_quiesce_daemon(daemon_); listener >= 0) {
        close(listener);
    }
}

bool HttpServer::isBusy() const {
    return std::ranges::any_of(connections_, [](const auto& each) {
        return each.second->stage() != Stage::Idle && each.second->stage() != Stage::Closed;
    });
}

void HttpServer::work() {
    enforceDeadlines();
    MHD_run(daemon_);
    BootTime next = BootClock::now() + 1h;
    if (MHD_UNSIGNED_LONG_LONG ms = 0; MHD_get_timeout(daemon_, &ms) == MHD_YES) {
        next = std::min(next, BootClock::now() + Duration(ms));
    }
    for (const auto& [handle, connection] : connections_) {
        // An answer that was ready at once needs another turn.
        next = std::min(next,
                        connection->stage() == Stage::Answered ? BootClock::now() : connection->deadline());
    }
    alarm_.set(next);
}

void HttpServer::enforceDeadlines() {
    const BootTime now = BootClock::now();
    for (const auto& [handle, connection] : connections_) {
        if (connection->deadline() > now) {
            continue;
        }
        if (connection->stage() == Stage::Answering) {
            const QString late = "there was no answer within %1s; a change may still take effect";
            connection->answer(Rejection(504, late.arg(limits::answer.count())).response());
        } else {
            connection->hangUp(
                {408, QString("the request did not arrive within %1s").arg(limits::arrival.count())});
        }
    }
}

/// Past the limit, the connection nearest its deadline makes room. Refusing the new one would let anybody
/// shut out the holders of tokens, by connecting and saying nothing.
void HttpServer::accept(MHD_Connection* handle) {
    size_t open = 0;
    HttpConnection* stalest = nullptr;
    for (const auto& [other, connection] : connections_) {
        const Stage stage = connection->stage();
        open += stage == Stage::Closed ? 0 : 1;
        if (stage != Stage::Answering && stage != Stage::Answered &&
            (stalest == nullptr || connection->deadline() < stalest->deadline())) {
            stalest = connection.get();
        }
    }
    if (open >= limits::connections && stalest != nullptr) {
        stalest->hangUp(
            {503, QString("the server has its limit of %1 connections").arg(limits::connections)});
    }
    connections_.emplace(handle, std::make_shared<HttpConnection>(handle, certificate_));
}

/// The library calls once for the head, once for each piece of the body, once at its end, and once more when
/// the connection has been resumed. False closes the connection.
bool HttpServer::advance(MHD_Connection* handle, const char* method, const char* path, QByteArrayView piece) {
    const std::shared_ptr<HttpConnection> connection = connections_.at(handle);
    try {
        if (connection->stage() == Stage::Head) {
            connection->readHead(method, path);
            const std::optional<Response> refusal = handler_.screen(connection->request());
            return !refusal || connection->send(*refusal);
        }
        if (connection->stage() != Stage::Body) {
            return connection->stage() == Stage::Answered && connection->sendAnswer();
        }
        if (piece.isEmpty()) {
            connection->awaitAnswer();
            spawn(answer(connection, connection->request(), connection->turn()));
        } else {
            connection->readBody(piece);
        }
        return true;
    } catch (const Rejection& rejection) {
        return connection->send(rejection.response());
    }
}

Task<> HttpServer::answer(std::weak_ptr<HttpConnection> connection, Request request, qint64 turn) {
    Response response = co_await handler_.answer(request);
    const std::shared_ptr<HttpConnection> waiting = connection.lock();
    if (waiting && waiting->turn() == turn && waiting->stage() == Stage::Answering) {
        waiting->answer(std::move(response));
        alarm_.set(BootClock::now());
    }
}

} // namespace solocron::api
