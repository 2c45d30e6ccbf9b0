#pragma once

#include <QHash>
#include <QRegularExpression>

#include <optional>

namespace solocron::api {

/// Who is asking, and what they may see and do.
struct Token {
    QString name;
    bool mayOperate = false;
    /// Matches the names of its jobs. Nothing: it has them all.
    std::optional<QRegularExpression> jobs;

    bool isLimited() const { return jobs.has_value(); }
    /// A limited token does not have the empty name, and so nothing that belongs to no job.
    bool has(const QString& job) const { return !jobs || (!job.isEmpty() && jobs->match(job).hasMatch()); }
};

/// The content of a token file.
class Tokens {
public:
    Tokens() = default;
    /// Throws InputError, naming the file and the line. The file may be empty.
    Tokens(const QString& text, const QString& fileName);

    qsizetype size() const { return byDigest_.size(); }
    /// The token in an Authorization header. Throws Rejection with 401.
    Token identify(const QByteArray& authorization) const;

private:
    QHash<QByteArray, Token> byDigest_;
};

} // namespace solocron::api
