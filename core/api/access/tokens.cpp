#include "api/access/tokens.h"

#include "api/message.h"
#include "job/files/text_file.h"
#include "job/files/toml_reader.h"
#include "job/keys/keys.h"
#include "job/keys/setting.h"

#include <QCryptographicHash>

namespace solocron::api {
namespace {

QByteArray sha256Of(const QByteArray& secret) {
    return QCryptographicHash::hash(secret, QCryptographicHash::Sha256);
}

QByteArray digestIn(const Setting& setting) {
    static const QRegularExpression form(R"(\A[0-9a-fA-F]{64}\z)");
    const QString hex = setting.text().trimmed();
    if (!form.match(hex).hasMatch()) {
        setting.refuse("must be 64 hexadecimal digits, from: printf %s \"$TOKEN\" | sha256sum");
    }
    QByteArray digest = QByteArray::fromHex(hex.toLatin1());
    if (digest == sha256Of("") || digest == sha256Of("\n")) {
        setting.refuse("is the digest of an empty token; was the variable set?");
    }
    return digest;
}

std::optional<QRegularExpression> jobsIn(const Setting& setting) {
    const QStringList globs = setting.texts();
    if (globs.isEmpty()) {
        setting.refuse("is empty; name some jobs, or remove the token");
    }
    QStringList patterns;
    for (const QString& glob : globs) {
        try {
            checkJobName(QString(glob).replace('*', 'x').replace('?', 'x'));
        } catch (const InputError&) {
            setting.refuse(QString("has \"%1\", which is not a job's name with * and ?").arg(glob.left(100)));
        }
        patterns += QRegularExpression::wildcardToRegularExpression(glob);
    }
    return globs.contains("*") ? std::nullopt : std::optional(QRegularExpression(patterns.join('|')));
}

std::pair<QByteArray, Token> tokenIn(const Setting& entry) {
    static const QRegularExpression nameForm(R"(\A[\w.:@-]{1,100}\z)");
    if (!nameForm.match(entry.key()).hasMatch()) {
        entry.refuse("cannot be a token's name: use 1 to 100 letters, digits, _ . : @ and -");
    }
    Token token{.name = entry.key()};
    QByteArray digest;
    for (const Setting& setting : entry.members()) {
        if (setting.key() == "sha256") {
            digest = digestIn(setting);
        } else if (setting.key() == "role") {
            token.mayOperate = setting.choice({"viewer", "operator"}) == 1;
        } else if (setting.key() == "jobs") {
            token.jobs = jobsIn(setting);
        } else {
            setting.refuse("is not known; a token has sha256, role and jobs");
        }
    }
    if (digest.isEmpty() || entry.json()[u"role"].isUndefined()) {
        entry.refuse(digest.isEmpty() ? "needs sha256" : R"(needs role = "viewer" or "operator")");
    }
    return {digest, token};
}

void addTokens(const Setting& table, QHash<QByteArray, Token>& byDigest) {
    if (table.key() != "tokens") {
        table.refuse("is not known; each token is a table such as [tokens.ci]");
    }
    for (const Setting& entry : table.members()) {
        const auto [digest, token] = tokenIn(entry);
        if (byDigest.contains(digest)) {
            entry.refuse("has the same sha256 as tokens." + byDigest[digest].name);
        }
        byDigest.insert(digest, token);
    }
}

} // namespace

Tokens::Tokens(const QString& text, const QString& fileName) {
    const toml::table file = parseToml(text, fileName);
    try {
        for (const Setting& table : Setting({}, tomlToJson(file)).members()) {
            addTokens(table, byDigest_);
        }
    } catch (const KeyError& error) {
        throw InputError(atLine(fileName, lineOfKey(file, error.path), error.message()));
    }
}

Token Tokens::identify(const QByteArray& authorization) const {
    const QByteArray scheme = "bearer ";
    if (!authorization.toLower().startsWith(scheme)) {
        throw Rejection(401, "send a token, as \"Authorization: Bearer <token>\"", "Authorization");
    }
    // Only digests are compared, so the time that this takes says nothing of a token.
    const auto found = byDigest_.constFind(sha256Of(authorization.mid(scheme.size()).trimmed()));
    if (found == byDigest_.cend()) {
        throw Rejection(401, "the token is not known", "Authorization");
    }
    return *found;
}

} // namespace solocron::api
