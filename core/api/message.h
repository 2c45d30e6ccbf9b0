#pragma once

#include "base/error.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QStringList>

namespace solocron::api {

using Headers = QList<std::pair<QByteArray, QByteArray>>;

struct Request {
    QByteArray method;
    /// As it was sent, still percent-encoded, and without the query.
    QByteArray path;
    /// Decoded, in the order sent.
    QList<std::pair<QString, QString>> query;
    QByteArray authorization;
    QByteArray body;
    /// The client's address, for the log.
    QString from;
};

struct Response {
    int status = 200;
    QByteArray body;
    QByteArray type = "application/json";
    Headers headers;
};

Response jsonResponse(const QJsonObject& object);
Response jsonResponse(const QJsonArray& array);

QJsonArray arrayOf(const auto& items, auto toJson) {
    QJsonArray array;
    for (const auto& item : items) {
        array += toJson(item);
    }
    return array;
}

/// The answer to a request that is not carried out. `field` names the input at fault, if one is.
class Rejection : public Error {
public:
    Rejection(int status, const QString& message, QString field = {})
        : Error(message), status_(status), field_(std::move(field)) {}

    /// With the headers that its status calls for.
    Response response() const;

    Headers headers;

private:
    int status_;
    QString field_;
};

} // namespace solocron::api
