#include "support/servers/certificates.h"

#include "base/error.h"

#include <QProcess>

namespace solocron::test {
namespace {

void makeCertificate(const QString& folder, const QString& name, const QStringList& more) {
    const QString arguments = "req -x509 -days 2 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 "
                              "-subj /CN=%1 -keyout %1.key -out %1.crt";
    QProcess openssl;
    openssl.setWorkingDirectory(folder);
    openssl.start("openssl", arguments.arg(name).split(' ') + more);
    if (!openssl.waitForFinished() || openssl.exitCode() != 0) {
        throw Error("openssl failed: " + openssl.readAllStandardError());
    }
}

} // namespace

void makeCertificates(const QString& folder) {
    makeCertificate(folder, "ca", {});
    for (const char* name : {"server", "client"}) {
        makeCertificate(folder, name,
                        {"-CA", "ca.crt", "-CAkey", "ca.key", "-addext", "basicConstraints=CA:FALSE",
                         "-addext", "subjectAltName=IP:127.0.0.1,DNS:redis.test"});
    }
}

} // namespace solocron::test
