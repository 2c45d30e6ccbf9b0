#include "redis/url.h"

#include "base/error.h"

#include <QHostAddress>
#include <QRegularExpression>

#include <sys/un.h>

namespace solocron::redis {
namespace {

constexpr qsizetype longestUrl = 65'536;

class UrlParser {
public:
    UrlParser(const QString& text, QString subject) : rest_(text.trimmed()), subject_(std::move(subject)) {
        require(rest_.size() <= longestUrl, "is longer than 65,536 characters");
        require(rest_.isValidUtf16(), "is not valid text");
    }

    Url redis() {
        takeScheme({"redis", "rediss", "unix", "redis+sentinel", "rediss+sentinel"});
        takeCredentials();
        if (url_.scheme == "unix") {
            takeSocket();
            return url_;
        }
        takeAddresses(url_.usesSentinel() ? 26379 : 6379);
        if (url_.usesSentinel()) {
            url_.service = decode(takeUpTo('/'));
            require(!url_.service.isEmpty(), "needs the Sentinel service after the hosts, as in /mymaster");
        }
        url_.database = database(takeUpTo('/'));
        require(rest_.isEmpty(), "has more after the database number");
        return url_;
    }

    Url proxy() {
        takeScheme({"socks5", "socks5h"});
        takeCredentials();
        takeAddresses(1080);
        require(rest_.isEmpty(), "has more after the port");
        return url_;
    }

private:
    void require(bool condition, const QString& fault) const {
        if (!condition) {
            throw InputError(subject_ + ' ' + fault);
        }
    }

    QString takeUpTo(QChar separator) {
        const qsizetype end = rest_.indexOf(separator);
        QString taken = end < 0 ? rest_ : rest_.left(end);
        rest_.remove(0, taken.size() + 1);
        return taken;
    }

    void takeScheme(const QStringList& schemes) {
        url_.scheme = takeUpTo(':').toLower();
        require(schemes.contains(url_.scheme) && rest_.startsWith("//"),
                "must start with " + schemes.join("://, ") + "://");
        rest_.remove(0, 2);
    }

    void takeCredentials() {
        static const QRegularExpression reserved("[@/?#]");
        const qsizetype end = rest_.lastIndexOf('@');
        if (end < 0 || (url_.scheme == "unix" && rest_.startsWith('/'))) {
            return;
        }
        const QString both = rest_.left(end);
        require(!both.contains(reserved), "has @, /, ? or # in its user or password; write them as %40, %2F, "
                                          "%3F and %23, and % as %25");
        const qsizetype colon = both.indexOf(':');
        url_.credentials.user = decode(both.section(':', 0, 0));
        if (colon >= 0) {
            url_.credentials.password = decode(both.mid(colon + 1));
        }
        rest_.remove(0, end + 1);
    }

    void takeSocket() {
        const QByteArray path = decode(takeUpTo('?'));
        require(path.startsWith('/') && !path.contains('\0'),
                "needs an absolute path, as in unix:///run/redis.sock");
        require(size_t(path.size()) < sizeof(sockaddr_un::sun_path),
                "has a socket path longer than 107 bytes");
        require(rest_.isEmpty() || rest_.startsWith("db="), "takes only ?db=N after a socket path");
        url_.addresses = {{.host = QString::fromUtf8(path)}};
        url_.database = database(rest_.mid(3));
    }

    void takeAddresses(quint16 defaultPort) {
        require(!rest_.contains('?') && !rest_.contains('#'),
                "takes no ? or # part; use the options instead");
        for (const QString& text : takeUpTo('/').split(',')) {
            url_.addresses.append(address(text, defaultPort));
        }
        require(url_.addresses.size() == 1 || url_.usesSentinel(),
                "has several hosts, which only Sentinel takes; for a Cluster, name one member");
    }

    Address address(const QString& text, quint16 defaultPort) const {
        static const QRegularExpression form(R"(\A(?:\[([\w:.%-]+)\]|([\w.-]+))(?::(.*))?\z)",
                                             QRegularExpression::UseUnicodePropertiesOption);
        const QRegularExpressionMatch match = form.match(text);
        require(match.hasMatch(), "needs a host, as in host:port or [::1]:port");
        const QString ipv6 = match.captured(1).replace("%25", "%");
        require(ipv6.isEmpty() || QHostAddress(ipv6).protocol() == QAbstractSocket::IPv6Protocol,
                "has a wrong IPv6 address");
        const int port = match.hasCaptured(3) ? number(match.captured(3)) : defaultPort;
        require(port >= 1 && port <= 65535,
                "needs a port from 1 to 65535, and an IPv6 address in [brackets]");
        return {.host = ipv6 + match.captured(2), .port = quint16(port)};
    }

    /// -1 unless the text is plain digits.
    static int number(const QString& text) {
        static const QRegularExpression digits(R"(\A[0-9]{1,9}\z)");
        return text.contains(digits) ? text.toInt() : -1;
    }

    int database(const QString& text) const {
        const int value = text.isEmpty() ? 0 : number(text);
        require(value >= 0, "has a database that is not a number");
        return value;
    }

    QByteArray decode(const QString& text) const {
        static const QRegularExpression strayPercent("%(?![0-9a-fA-F]{2})");
        require(!text.contains(strayPercent), "has a % without two hexadecimal digits; write % as %25");
        return QByteArray::fromPercentEncoding(text.toUtf8());
    }

    QString rest_;
    QString subject_;
    Url url_;
};

} // namespace

QString Address::text() const {
    if (isSocket()) {
        return host;
    }
    return (host.contains(':') ? '[' + host + ']' : host) + ':' + QString::number(port);
}

QString Url::display() const {
    const QString start =
        scheme + "://" + (credentials.user.isEmpty() ? "" : credentials.user.toPercentEncoding() + '@');
    if (addresses.first().isSocket()) {
        const QString query = database == 0 ? "" : "?db=" + QString::number(database);
        return start + addresses.first().host.toUtf8().toPercentEncoding("/") + query;
    }
    QStringList hosts;
    for (const Address& address : addresses) {
        hosts.append(address.text().replace("%", "%25"));
    }
    return start + hosts.join(',') + (service.isEmpty() ? "" : '/' + service.toPercentEncoding()) +
           (database == 0 ? "" : '/' + QString::number(database));
}

Url parseUrl(const QString& text) {
    return UrlParser(text, "the Redis URL").redis();
}

Url parseProxyUrl(const QString& text) {
    return UrlParser(text, "--proxy").proxy();
}

QString socketUrl(const QString& path) {
    return "unix://" + path.toUtf8().toPercentEncoding("/");
}

} // namespace solocron::redis
