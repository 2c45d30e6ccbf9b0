#pragma once

#include <QString>

#include <memory>

struct gnutls_certificate_credentials_st;

namespace solocron::api {

/// A certificate chain and its key, which are known to belong together.
class Certificate {
public:
    /// Both are PEM. Throws InputError, which names `files`.
    Certificate(QByteArray chain, QByteArray key, const QString& files);

    const QByteArray& chain() const { return chain_; }
    const QByteArray& key() const { return key_; }
    /// A copy of this object must outlive each session that uses them.
    gnutls_certificate_credentials_st* credentials() const { return credentials_.get(); }

private:
    QByteArray chain_;
    QByteArray key_;
    std::shared_ptr<gnutls_certificate_credentials_st> credentials_;
};

} // namespace solocron::api
