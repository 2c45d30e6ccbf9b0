#include "api/service.h"

#include "api/access/watched_files.h"
#include "api/http/http_server.h"
#include "api/limits.h"
#include "api/routes/routes.h"
#include "base/log.h"
#include "job/files/text_file.h"

#include <QScopeGuard>

#include <set>

namespace solocron::api {
namespace {

/// The answer to what a route threw. Only the log gets the text of a fault, which may name any job's key.
Rejection rejectionFor(const std::exception_ptr& thrown, const Request& request) {
    const bool isChange = request.method == "POST";
    try {
        std::rethrow_exception(thrown);
    } catch (const Rejection& rejection) {
        return rejection;
    } catch (const FieldError& error) {
        return {422, error.message(), error.field().left(200)};
    } catch (const InputError& error) {
        return {422, error.message()};
    } catch (const client::RedisError& error) {
        log::warning("Redis did not serve a request", {{"error", error.message()}});
        const QString cause = error.isAnswer() ? "Redis refused the request" : "Redis cannot be reached";
        return {503, cause + (isChange && !error.isAnswer() ? ", and the change may have been made" : "") +
                         "; the server's log says more"};
    } catch (const std::exception& error) {
        // What a console refuses to do to a job is about that job alone.
        if (isChange && dynamic_cast<const Error*>(&error) != nullptr) {
            return {409, error.what()};
        }
        log::error("a request failed", {{"error", error.what()}});
        return {500, "the request failed; the server's log says why"};
    }
}

void logExchange(const Request& request, const QString& token, int status) {
    if (request.method == "POST" || status >= 400) {
        log::info("request", {{"method", request.method.left(20)},
                              {"path", request.path.left(300)},
                              {"status", QString::number(status)},
                              {"token", token},
                              {"from", request.from}});
    }
}

} // namespace

class Service::Parts {
public:
    explicit Parts(const Options& options)
        : options_(options), backend_(options.connection),
          tokenFile_("tokens", {options.tokenFile}, std::bind_front(&Parts::loadTokens, this)) {
        if (!options.certificateFile.isEmpty()) {
            certificateFiles_.emplace("certificate", QStringList{options.certificateFile, options.keyFile},
                                      std::bind_front(&Parts::loadCertificate, this));
        }
        const HttpServer::Handler handler{std::bind_front(&Parts::screen, this),
                                          std::bind_front(&Parts::answer, this)};
        server_.emplace(options.listen, certificate_, handler);
        if (!certificate_ && !server_->isOnLoopback()) {
            log::warning("tokens cross the network in the clear; give --https-cert and --https-key, unless a "
                         "proxy in front does TLS");
        }
    }

    ~Parts() { backend_.close(); }
    Q_DISABLE_COPY_MOVE(Parts)

    void reload() {
        tokenFile_.reload();
        if (certificateFiles_) {
            certificateFiles_->reload();
        }
    }

    Task<> stop() {
        server_->stopListening();
        backend_.endWaits();
        for (const BootTime until = BootClock::now() + 5s; server_->isBusy() && BootClock::now() < until;) {
            co_await sleepFor(10ms);
        }
    }

private:
    /// Once it serves, a file with no tokens is obeyed: removing the last one must revoke it.
    void loadTokens(const QStringList& texts) {
        Tokens tokens(texts.first(), options_.tokenFile);
        if (tokens.size() == 0) {
            if (!server_) {
                throw InputError(atLine(options_.tokenFile, 0,
                                        "there are no tokens; `solocron serve --help` shows how to add one"));
            }
            log::warning("there are no tokens now, so every request is refused");
        }
        tokens_ = std::move(tokens);
    }

    void loadCertificate(const QStringList& texts) {
        certificate_ = Certificate(texts[0].toUtf8(), texts[1].toUtf8(),
                                   options_.certificateFile + " and " + options_.keyFile);
        if (server_) {
            server_->replaceCertificate(*certificate_);
        }
    }

    /// Nothing is kept of the body of a request that has no token.
    std::optional<Response> screen(const Request& request) const {
        try {
            tokens_.identify(request.authorization);
            return {};
        } catch (const Rejection& rejection) {
            logExchange(request, {}, 401);
            return rejection.response();
        }
    }

    Task<Response> answer(Request request) {
        Token token;
        Response response;
        try {
            token = tokens_.identify(request.authorization);
            requireRoomFor(token);
            const auto place = going_.insert(token.name);
            const auto leave = qScopeGuard([this, place] { going_.erase(place); });
            response = co_await carryOut(&backend_, token, request);
        } catch (const std::exception&) {
            response = rejectionFor(std::current_exception(), request).response();
        }
        logExchange(request, token.name, response.status);
        co_return response;
    }

    void requireRoomFor(const Token& token) const {
        if (going_.count(token.name) >= limits::requestsOfOneToken) {
            throw Rejection(
                429,
                QString("this token has its limit of %1 requests under way").arg(limits::requestsOfOneToken));
        }
        if (going_.size() >= limits::requests) {
            throw Rejection(
                503, QString("the server has its limit of %1 requests under way").arg(limits::requests));
        }
    }

    Options options_;
    /// The token's name, for each request under way.
    std::multiset<QString> going_;
    Backend backend_;
    Tokens tokens_;
    std::optional<Certificate> certificate_;
    std::optional<HttpServer> server_;
    WatchedFiles tokenFile_;
    std::optional<WatchedFiles> certificateFiles_;
};

Service::Service(const Options& options) : parts_(std::make_unique<Parts>(options)) {}

Service::~Service() = default;

void Service::reload() {
    parts_->reload();
}

Task<> Service::stop() {
    return parts_->stop();
}

} // namespace solocron::api
