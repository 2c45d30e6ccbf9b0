#pragma once

#include "api/message.h"
#include "base/time.h"

#include <QMap>

#include <optional>

namespace solocron::api {

/// A request's input: the query of a GET, or the JSON object of a POST. Each function throws a Rejection that
/// names the field: 400 for the wrong shape, and 422 for a wrong value.
class Fields {
public:
    /// Refuses any field that is not `known`, and a query on a POST.
    Fields(const Request& request, const QStringList& known);

    /// Never empty or null: `cancel` must not take a variable that was not set for "every run".
    std::optional<QString> text(const QString& name) const;
    /// Of a query: items with commas between them.
    QStringList texts(const QString& name) const;
    /// Of a query.
    std::optional<qint64> number(const QString& name, qint64 least, qint64 most) const;
    /// Of a body.
    bool flag(const QString& name) const;
    QMap<QString, QString> textMap(const QString& name) const;

    std::optional<Instant> instant(const QString& name) const;
    std::optional<Duration> duration(const QString& name) const;

    /// `complaint` follows the field's name: "must be true or false".
    [[noreturn]] static void refuse(const QString& name, const QString& complaint, int status = 422);

private:
    QJsonObject values_;
};

} // namespace solocron::api
