#pragma once

#include <QString>

namespace solocron::test {

/// Writes a new authority, ca.crt, and signed by it server.crt and client.crt, each with its .key.
/// They are for 127.0.0.1 and for the name redis.test.
void makeCertificates(const QString& folder);

} // namespace solocron::test
