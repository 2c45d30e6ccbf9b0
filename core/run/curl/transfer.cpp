#include "run/curl/transfer.h"

#include "base/error.h"
#include "job/keys/setting.h"

#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

namespace solocron::run {
namespace {

constexpr long connectSeconds = 30;
/// libcurl knows a file of authorities by its name alone, and a later file may get the name of an earlier
/// one.
constexpr long authorityCacheSeconds = 3600;

QUrl parseProxy(const QString& text) {
    QUrl url(text.trimmed());
    // A path, query or fragment is most likely the rest of a password with / ? or # in it.
    if (!url.isValid() || url.host().isEmpty() || !proxySchemes().contains(url.scheme()) ||
        url.path().size() > 1 || url.hasQuery() || url.hasFragment()) {
        throw Error("the proxy is not a valid http://, https:// or socks5:// URL");
    }
    if (url.scheme() == "socks5") {
        // To libcurl, this means that the proxy looks the name up.
        url.setScheme("socks5h");
    }
    url.setPort(url.port(url.scheme() == "http" ? 80 : url.scheme() == "https" ? 443 : 1080));
    return url;
}

QString certificateFault(const QString& detail) {
    const QString prefix = "SSL certificate problem: ";
    if (detail.startsWith(prefix)) {
        return "The certificate is not trusted: " + detail.sliced(prefix.size());
    }
    return detail.contains("subject name") ? "The host name did not match the certificate"
                                           : "The certificate is not trusted";
}

} // namespace

CurlTransfer::CurlTransfer(const QUrl& url, const std::optional<QString>& proxy)
    : hasProxy_(proxy.has_value()) {
    const QUrl proxyUrl = proxy ? parseProxy(*proxy) : QUrl();
    set(CURLOPT_ERRORBUFFER, detail_.data());
    set(CURLOPT_URL, url.toEncoded().constData());
    set(CURLOPT_PROTOCOLS_STR, url.scheme().toLatin1().constData());
    set(CURLOPT_NOSIGNAL, 1L);
    // Without this, removing a transfer waits for the thread that looks its host up.
    set(CURLOPT_QUICK_EXIT, 1L);
    useOwnConnection();
    useProxy(proxyUrl);
    if (url.scheme() != "http" || proxyUrl.scheme() == "https") {
        useAuthorities();
    }
}

CurlTransfer::~CurlTransfer() {
    multi_->remove(handle_.get());
}

void CurlTransfer::check(CURLcode code) {
    if (code != CURLE_OK) {
        throw Error(QString("cannot prepare the request: ") + curl_easy_strerror(code));
    }
}

void CurlTransfer::useOwnConnection() {
    set(CURLOPT_FRESH_CONNECT, 1L);
    set(CURLOPT_FORBID_REUSE, 1L);
    set(CURLOPT_DNS_CACHE_TIMEOUT, 0L);
    set(CURLOPT_CONNECTTIMEOUT, connectSeconds);
    set(CURLOPT_TCP_KEEPALIVE, 1L);
    set(CURLOPT_OPENSOCKETFUNCTION, &openSocket);
    set(CURLOPT_OPENSOCKETDATA, this);
}

/// Empty values keep libcurl from reading http_proxy, no_proxy and the like.
void CurlTransfer::useProxy(const QUrl& proxy) {
    set(CURLOPT_PROXY, proxy.toEncoded().constData());
    set(CURLOPT_NOPROXY, "");
    set(CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
}

void CurlTransfer::useAuthorities() {
    authorities_ = Authorities::current();
    set(CURLOPT_CAINFO, authorities_->file());
    set(CURLOPT_CAPATH, authorities_->folder());
    set(CURLOPT_PROXY_CAINFO, authorities_->file());
    set(CURLOPT_PROXY_CAPATH, authorities_->folder());
    set(CURLOPT_CA_CACHE_TIMEOUT, authorityCacheSeconds);
}

/// libcurl's own sockets would be inherited by the programs that an embedding program starts.
curl_socket_t CurlTransfer::openSocket(void* self, curlsocktype /*purpose*/, curl_sockaddr* address) {
    const int descriptor = socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
    static_cast<CurlTransfer*>(self)->socketError_ = descriptor < 0 ? errno : 0;
    return descriptor;
}

void CurlTransfer::start(CurlMulti::Done done) {
    multi_->add(handle_.get(), std::move(done));
}

long CurlTransfer::numberOf(CURLINFO info) const {
    long number = 0;
    curl_easy_getinfo(handle_.get(), info, &number);
    return number;
}

Duration CurlTransfer::retryAfter() const {
    curl_off_t seconds = 0;
    curl_easy_getinfo(handle_.get(), CURLINFO_RETRY_AFTER, &seconds);
    return std::chrono::seconds(std::clamp<curl_off_t>(seconds, 0, 24h / 1s));
}

bool CurlTransfer::endedAbruptly() const {
    const long systemError = numberOf(CURLINFO_OS_ERRNO);
    return systemError == ECONNRESET || systemError == EPIPE ||
           QByteArray(detail_.data()).contains("unexpected eof");
}

bool CurlTransfer::lostConnection() const {
    return numberOf(CURLINFO_OS_ERRNO) != 0 || QByteArray(detail_.data()).contains("SSL_read");
}

QString CurlTransfer::explain(CURLcode code) const {
    if (const long status = numberOf(CURLINFO_HTTP_CONNECTCODE); status >= 300) {
        return QString("the proxy answered with HTTP status %1").arg(status);
    }
    return (hasProxy_ ? "the connection through the proxy failed: " : "the connection failed: ") +
           causeOf(code);
}

bool CurlTransfer::lackedRoom(CURLcode code) const {
    const bool lackedSocket =
        socketError_ == EMFILE || socketError_ == ENFILE || socketError_ == ENOMEM || socketError_ == ENOBUFS;
    return code == CURLE_COULDNT_CONNECT ? lackedSocket
                                         : QByteArray(detail_.data()).contains("thread failed to start");
}

QString CurlTransfer::causeOf(CURLcode code) const {
    const long systemError = socketError_ != 0 ? socketError_ : numberOf(CURLINFO_OS_ERRNO);
    const bool isSocketFault = code == CURLE_COULDNT_CONNECT || code == CURLE_RECV_ERROR;
    switch (code) {
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_RESOLVE_PROXY:
        return lackedRoom(code) ? "No thread or descriptor is left for looking the host up"
                                : "Host not found";
    case CURLE_OPERATION_TIMEDOUT:
        return "Connection timed out";
    case CURLE_PEER_FAILED_VERIFICATION:
        return certificateFault(QString::fromUtf8(detail_.data()));
    default:
        return isSocketFault && systemError != 0 ? qt_error_string(int(systemError))
                                                 : QString(curl_easy_strerror(code));
    }
}

} // namespace solocron::run
