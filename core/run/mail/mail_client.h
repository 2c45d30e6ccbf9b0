#pragma once

#include "base/errands.h"
#include "run/mail/mail.h"

#include <atomic>

namespace solocron::run {

struct MailResult {
    /// Empty if the server took the mail. It quotes neither the URL nor the server.
    QString error;
    /// The server would refuse it again.
    bool isFinal = false;
};

/// Sends mail over SMTP, on threads of its own: libcurl blocks while a server decides on a message.
///
/// smtps:// has TLS from the start. smtp:// uses STARTTLS if the server offers it, and sends no login
/// without.
class MailClient {
public:
    MailClient() = default;
    /// Hangs up on the mails under way. Their `done` is not called.
    ~MailClient() { *isClosed_ = true; }
    Q_DISABLE_COPY_MOVE(MailClient)

    /// `done` is called from the event loop. Throws Shortage if there can be no thread.
    void send(Mail mail, Duration timeout, std::function<void(MailResult)> done);

private:
    std::shared_ptr<std::atomic_bool> isClosed_ = std::make_shared<std::atomic_bool>(false);
    Errands errands_{"solocron-mail"};
};

} // namespace solocron::run
