#include "api/http/certificate.h"

#include "base/error.h"

#include <gnutls/gnutls.h>

namespace solocron::api {
namespace {

gnutls_datum_t datumOf(QByteArray& bytes) {
    return {reinterpret_cast<unsigned char*>(bytes.data()), static_cast<unsigned>(bytes.size())};
}

} // namespace

Certificate::Certificate(QByteArray chain, QByteArray key, const QString& files)
    : chain_(std::move(chain)), key_(std::move(key)) {
    gnutls_certificate_credentials_t credentials = nullptr;
    if (gnutls_certificate_allocate_credentials(&credentials) < 0) {
        throw std::bad_alloc();
    }
    credentials_.reset(credentials, gnutls_certificate_free_credentials);
    const gnutls_datum_t chainDatum = datumOf(chain_);
    const gnutls_datum_t keyDatum = datumOf(key_);
    const int result =
        gnutls_certificate_set_x509_key_mem(credentials, &chainDatum, &keyDatum, GNUTLS_X509_FMT_PEM);
    if (result < 0) {
        throw InputError(QString("%1 must be a certificate and its key, in PEM and with no passphrase: %2")
                             .arg(files, gnutls_strerror(result)));
    }
}

} // namespace solocron::api
