#pragma once

#include "base/time.h"
#include "run/curl/authorities.h"
#include "run/curl/multi.h"

#include <QUrl>

#include <array>
#include <optional>

namespace solocron::run {

/// One libcurl transfer, of any protocol, on a connection of its own. libcurl sends a request again when a
/// connection that it has used before turns out to be closed, and that would be a second run.
/// Destroying the transfer hangs up without waiting, even for a name lookup.
class CurlTransfer {
public:
    /// Uses no proxy but the given one, whatever the environment says. Throws Error, quoting neither URL.
    CurlTransfer(const QUrl& url, const std::optional<QString>& proxy);
    ~CurlTransfer();
    Q_DISABLE_COPY_MOVE(CurlTransfer)

    /// Throws Error.
    template <typename Value>
    void set(CURLoption option, Value value) {
        check(curl_easy_setopt(handle_.get(), option, value));
    }

    /// `done` is called as CurlMulti::add says, and may destroy the transfer.
    void start(CurlMulti::Done done);
    /// In place of start(), for a thread that may block.
    CURLcode perform() { return curl_easy_perform(handle_.get()); }
    /// What the response's Retry-After asks for, up to a day. Zero if there is none.
    Duration retryAfter() const;
    /// Why the connection failed, in words that name no host and no user.
    QString explain(CURLcode code) const;
    /// Whether it failed for lack of a descriptor, a thread or memory on this machine.
    bool lackedRoom(CURLcode code) const;
    /// Whether the other side hung up without the usual farewell.
    bool endedAbruptly() const;
    /// Whether the network or TLS failed, as opposed to the protocol above them.
    bool lostConnection() const;

private:
    static void check(CURLcode code);
    static curl_socket_t openSocket(void* self, curlsocktype purpose, curl_sockaddr* address);

    void useOwnConnection();
    void useProxy(const QUrl& proxy);
    void useAuthorities();
    long numberOf(CURLINFO info) const;
    QString causeOf(CURLcode code) const;

    std::shared_ptr<CurlMulti> multi_ = CurlMulti::ofThisThread();
    std::shared_ptr<const Authorities> authorities_;
    bool hasProxy_;
    int socketError_ = 0;
    /// libcurl's own message, which may quote the URL.
    std::array<char, CURL_ERROR_SIZE> detail_{};
    std::unique_ptr<CURL, void (*)(CURL*)> handle_{curl_easy_init(), curl_easy_cleanup};
};

} // namespace solocron::run
