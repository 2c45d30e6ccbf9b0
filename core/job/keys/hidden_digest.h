#pragma once

#include <QJsonObject>

namespace solocron {

/// Job::hiddenDigest for a job with these keys and this Job::publicJson. It is one digest over all the hidden
/// values together, so it helps nobody guess one of them more than Job::digest does.
quint32 hiddenDigestOf(const QJsonObject& keys, const QByteArray& publicJson);

} // namespace solocron
