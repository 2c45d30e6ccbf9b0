#pragma once

#include "client/connection.h"

#include <memory>

namespace solocron::api {

struct Options {
    client::Connection connection;
    QString listen;
    QString tokenFile;
    /// Both or neither.
    QString certificateFile;
    QString keyFile;
};

/// The HTTP API of one namespace. It works from this thread's event loop. The program must ignore SIGPIPE.
class Service {
public:
    /// Listens at once, whether or not Redis is there. Throws InputError, or Error if the address is in use.
    explicit Service(const Options& options);
    ~Service();
    Q_DISABLE_COPY_MOVE(Service)

    /// Reads the tokens and the certificate now, without waiting to notice a change.
    void reload();
    /// Takes no more connections, and ends once the requests under way are answered, or after 5 s.
    Task<> stop();

private:
    class Parts;
    std::unique_ptr<Parts> parts_;
};

} // namespace solocron::api
