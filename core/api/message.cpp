#include "api/message.h"

#include "client/json.h"

#include <QJsonDocument>

namespace solocron::api {

Response jsonResponse(const QJsonObject& object) {
    return {.body = QJsonDocument(object).toJson(QJsonDocument::Compact) + '\n'};
}

Response jsonResponse(const QJsonArray& array) {
    return {.body = QJsonDocument(array).toJson(QJsonDocument::Compact) + '\n'};
}

Response Rejection::response() const {
    Response response = jsonResponse(QJsonObject{{"error", message()}, {"field", client::jsonText(field_)}});
    response.status = status_;
    response.headers = headers;
    if (status_ == 401) {
        response.headers.emplaceBack("WWW-Authenticate", "Bearer");
    } else if (status_ == 429 || status_ == 503) {
        response.headers.emplaceBack("Retry-After", "1");
    }
    return response;
}

} // namespace solocron::api
