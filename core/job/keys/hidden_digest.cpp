#include "job/keys/hidden_digest.h"

#include "job/keys/keys.h"

#include <QCryptographicHash>
#include <QJsonArray>
#include <QJsonDocument>
#include <QtEndian>

namespace solocron {
namespace {

/// Adds each part of `written` that `stored` lacks, under its path.
void collectHidden(const QString& path, const QJsonValue& written, const QJsonValue& stored,
                   QJsonObject& hidden) {
    if (written.isObject() && stored.isObject()) {
        for (const QString& key : written.toObject().keys()) {
            collectHidden(path + '.' + key, written[key], stored[key], hidden);
        }
    } else if (written.isArray() && stored.isArray()) {
        for (qsizetype index = 0; index < written.toArray().size(); ++index) {
            collectHidden(path + '.' + QString::number(index), written[index], stored[index], hidden);
        }
    } else if (written.type() != stored.type()) {
        hidden.insert(path, written);
    }
}

bool mayHideSomething(const QString& key) {
    const JobKey* row = findJobKey(key);
    return row == nullptr || row->secrecy == Secrecy::Secret;
}

} // namespace

quint32 hiddenDigestOf(const QJsonObject& keys, const QByteArray& publicJson) {
    QJsonObject hidden;
    if (std::ranges::any_of(keys.keys(), mayHideSomething)) {
        collectHidden({}, keys, QJsonDocument::fromJson(publicJson).object(), hidden);
    }
    if (hidden.isEmpty()) {
        return 0;
    }
    const QByteArray json = QJsonDocument(hidden).toJson(QJsonDocument::Compact);
    const QByteArray hash = QCryptographicHash::hash(json, QCryptographicHash::Sha256);
    return std::max(qFromBigEndian<quint32>(hash.constData()), 1U);
}

} // namespace solocron
