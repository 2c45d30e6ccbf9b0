#pragma once

#include "node/notify/message.h"
#include "run/http/http_client.h"
#include "run/mail/mail_client.h"
#include "store/session/alerts.h"

namespace solocron::node {

/// Makes one try to send a message, and judges the answer.
class Courier {
public:
    using Done = std::function<void(const store::Attempt&)>;

    Courier() = default;
    ~Courier() { isClosing_ = true; }
    Q_DISABLE_COPY_MOVE(Courier)

    /// `done` is called once, unless the courier is destroyed first.
    void send(Message message, Done done);

private:
    Task<> post(run::HttpRequest request, Done done);

    bool isClosing_ = false;
    run::MailClient mail_;
    run::HttpClient http_;
};

} // namespace solocron::node
