#pragma once

#include "job/job.h"

#include <QJsonValue>
#include <QProcessEnvironment>

#include <functional>
#include <optional>

namespace solocron {

/// Replaces each `${NAME}` by a fact of that name, or else by the variable; `$${NAME}` gives `${NAME}`
/// itself. A variable is the node's own setting, and goes in as it is. A fact may come from anyone who can
/// trigger the job, so it is quoted for the place where it goes. Each function throws Error, naming what is
/// not set.
class Placeholders {
public:
    explicit Placeholders(TextMap facts = {},
                          const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());

    QString inText(const QString& text) const;
    QString inUrl(const QString& url) const;
    /// Keeps each fact on one line.
    QString inHeader(const QString& value) const;
    /// Quotes for JSON or for a form, if the body is one. `contentType` may be empty.
    QString inBody(const QString& body, const QString& contentType) const;
    /// Fills in each string.
    QJsonValue inJson(const QJsonValue& value) const;

private:
    /// Gets a fact, and the text before its placeholder.
    using Quote = std::function<QString(const QString& fact, QStringView before)>;

    QString fill(const QString& text, const Quote& quote) const;

    TextMap facts_;
    QProcessEnvironment environment_;
};

/// The NAME of each `${NAME}`.
QStringList placeholderNames(const QString& text);

/// For a text that takes variables and no facts.
QString fillPlaceholders(const QString& text,
                         const QProcessEnvironment& environment = QProcessEnvironment::systemEnvironment());

/// The same for a text that may be absent.
std::optional<QString> fillPlaceholdersIfAny(const std::optional<QString>& text);

} // namespace solocron
