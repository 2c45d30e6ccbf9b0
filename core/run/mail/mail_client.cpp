#include "run/mail/mail_client.h"

#include "run/curl/transfer.h"
#include "schedule/duration.h"

#include <cstring>
#include <new>

namespace solocron::run {
namespace {

/// One conversation with a mail server.
class MailTransfer {
public:
    MailTransfer(const Mail& mail, Duration timeout, std::atomic_bool* isClosed)
        : url_(parseMailUrl(mail.url)), message_(composeMail(mail)), timeout_(timeout),
          curl_(url_.adjusted(QUrl::RemoveUserInfo), mail.proxy) {
        setEnvelope(mail);
        setLogin();
        curl_.set(CURLOPT_HTTPPROXYTUNNEL, 1L);
        curl_.set(CURLOPT_TIMEOUT_MS, long(timeout.count()));
        curl_.set(CURLOPT_SERVER_RESPONSE_TIMEOUT, long(timeout / 1s));
        curl_.set(CURLOPT_UPLOAD, 1L);
        curl_.set(CURLOPT_INFILESIZE_LARGE, curl_off_t(message_.size()));
        curl_.set(CURLOPT_READFUNCTION, &onRead);
        curl_.set(CURLOPT_READDATA, this);
        curl_.set(CURLOPT_HEADERFUNCTION, &onReply);
        curl_.set(CURLOPT_HEADERDATA, this);
        curl_.set(CURLOPT_NOPROGRESS, 0L);
        curl_.set(CURLOPT_XFERINFOFUNCTION, &onProgress);
        curl_.set(CURLOPT_XFERINFODATA, isClosed);
    }

    MailResult perform() {
        const CURLcode code = curl_.perform();
        if (code == CURLE_OK) {
            return {};
        }
        if (code == CURLE_USE_SSL_FAILED) {
            return {"the server offers no STARTTLS, and a login is never sent without TLS", true};
        }
        if (code == CURLE_OPERATION_TIMEDOUT) {
            return {"timed out after " + formatDuration(timeout_)};
        }
        if (refusal_ == 0) {
            return {curl_.explain(code)};
        }
        const char* const hint = code == CURLE_LOGIN_DENIED ? " (the login was refused)" : "";
        return {QString("SMTP status %1%2").arg(refusal_).arg(hint), refusal_ >= 500};
    }

private:
    void setEnvelope(const Mail& mail) {
        for (const QString& address : mail.to) {
            curl_slist* first = curl_slist_append(recipients_.get(), address.toLatin1().constData());
            if (first == nullptr) {
                throw std::bad_alloc();
            }
            if (!recipients_) {
                recipients_.reset(first);
            }
        }
        curl_.set(CURLOPT_MAIL_FROM, mail.from.toLatin1().constData());
        curl_.set(CURLOPT_MAIL_RCPT, recipients_.get());
    }

    void setLogin() {
        const bool hasLogin = !url_.userInfo().isEmpty();
        curl_.set(CURLOPT_USE_SSL, long(hasLogin ? CURLUSESSL_ALL : CURLUSESSL_TRY));
        if (hasLogin) {
            curl_.set(CURLOPT_USERNAME, url_.userName().toUtf8().constData());
            curl_.set(CURLOPT_PASSWORD, url_.password().toUtf8().constData());
        }
    }

    static size_t onRead(char* buffer, size_t /*one*/, size_t room, void* self) {
        QByteArray& unsent = static_cast<MailTransfer*>(self)->message_;
        const size_t count = std::min(room, size_t(unsent.size()));
        std::memcpy(buffer, unsent.constData(), count);
        unsent.remove(0, qsizetype(count));
        return count;
    }

    /// libcurl's own last status would be the answer to its QUIT.
    static size_t onReply(char* line, size_t /*one*/, size_t count, void* self) {
        if (const int status = QByteArray(line, qsizetype(count)).left(3).toInt(); status >= 400) {
            static_cast<MailTransfer*>(self)->refusal_ = status;
        }
        return count;
    }

    static int onProgress(void* isClosed, curl_off_t /*toReceive*/, curl_off_t /*received*/,
                          curl_off_t /*toSend*/, curl_off_t /*sent*/) {
        return static_cast<std::atomic_bool*>(isClosed)->load() ? 1 : 0;
    }

    QUrl url_;
    QByteArray message_;
    Duration timeout_;
    int refusal_ = 0;
    std::unique_ptr<curl_slist, void (*)(curl_slist*)> recipients_{nullptr, curl_slist_free_all};
    // Last, since it points into the others.
    CurlTransfer curl_;
};

} // namespace

void MailClient::send(Mail mail, Duration timeout, std::function<void(MailResult)> done) {
    const auto result = std::make_shared<MailResult>();
    const auto work = [mail = std::move(mail), timeout, result, isClosed = isClosed_] {
        try {
            *result = MailTransfer(mail, timeout, isClosed.get()).perform();
        } catch (const std::exception& error) {
            result->error = error.what();
        }
    };
    errands_.run(work, [result, done = std::move(done)](const Errands::ThreadHold&) { done(*result); });
}

} // namespace solocron::run
