#include "store/store.h"

#include "store/scripts.h"

#include <QRegularExpression>

#include <map>

namespace solocron::store {
namespace {

/// Scripts decline with "SOLOCRON <KIND> <message>".
void throwIfRefusal(const redis::Error& error) {
    static const QRegularExpression form("SOLOCRON ([A-Z]+) (.*)");
    static const QMap<QString, Refusal::Kind> kinds{{"FORGOT", Refusal::Kind::Forgot},
                                                    {"NEWER", Refusal::Kind::NewerFormat},
                                                    {"UNKNOWN", Refusal::Kind::Unknown}};
    const auto match = form.match(error.message());
    if (error.failure() == redis::Failure::Rejected && match.hasMatch()) {
        throw Refusal(kinds.value(match.captured(1), Refusal::Kind::Other), match.captured(2));
    }
}

} // namespace

void checkName(const QString& what, const QString& name, int limit) {
    static const QRegularExpression allowed(R"(\A[\p{L}\p{M}\p{N}_.:-]+\z)");
    if (name.toUcs4().size() > limit || !allowed.match(name).hasMatch()) {
        throw InputError(QString(R"(%1: "%2" must be 1 to %3 letters, digits, "_", ".", ":" or "-")")
                             .arg(what, name.left(limit + 1), QString::number(limit)));
    }
}

const redis::Script* script(const char* name) {
    static const auto scripts = [] {
        const QMap<QByteArray, QByteArray> sources = scriptSources();
        std::map<std::string, redis::Script, std::less<>> all;
        for (const auto& [known, source] : sources.asKeyValueRange()) {
            all.emplace(known.toStdString(), source);
        }
        return all;
    }();
    return &scripts.at(name);
}

Task<redis::Reply> resending(std::function<Task<redis::Reply>()> call) {
    for (int attempt = 1;; ++attempt) {
        try {
            co_return co_await call();
        } catch (const redis::Error& error) {
            if (error.failure() != redis::Failure::Unreachable || attempt == 3) {
                throw;
            }
        }
    }
}

Store::Store(const redis::Settings& settings, const QString& space)
    : space_(space), keys_(space), redis_(settings) {
    checkName("namespace", space);
    settings.validate();
}

Task<redis::Reply> Store::run(const char* name, QByteArrayList arguments, int minReplicas) {
    Task<redis::Reply> call = minReplicas > 0 ? runReplicated(name, std::move(arguments), minReplicas)
                                              : redis_.eval(script(name), keys_.meta(), std::move(arguments));
    try {
        redis::Reply reply = co_await std::move(call);
        co_return reply;
    } catch (const redis::Error& error) {
        throwIfRefusal(error);
        throw;
    }
}

Task<redis::Reply> Store::runReplicated(const char* name, QByteArrayList arguments, int minReplicas) {
    redis::Replicated result =
        co_await redis_.evalAndWait(script(name), keys_.meta(), arguments, minReplicas, 200ms);
    if (result.replicas < minReplicas) {
        throw Error(
            QString("only %1 of %2 replicas confirmed a claim (--min-replicas); nothing starts until they do")
                .arg(result.replicas)
                .arg(minReplicas));
    }
    co_return std::move(result.reply);
}

Task<std::vector<std::pair<QByteArray, QByteArray>>> Store::readHash(QByteArray key) {
    std::vector<std::pair<QByteArray, QByteArray>> fields;
    QByteArray cursor = "0";
    do {
        const redis::Command scan{{"HSCAN", key, cursor, "COUNT", "2000"}, key};
        const redis::Reply page = co_await redis_.call(scan);
        cursor = page[0].bytes;
        for (size_t i = 0; i + 1 < page[1].items.size(); i += 2) {
            fields.emplace_back(page[1][i].bytes, page[1][i + 1].bytes);
        }
    } while (cursor.toULongLong() != 0);
    // A scan may return a field twice.
    std::ranges::sort(fields, {}, &std::pair<QByteArray, QByteArray>::first);
    const auto repeats = std::ranges::unique(fields, {}, &std::pair<QByteArray, QByteArray>::first);
    fields.erase(repeats.begin(), repeats.end());
    co_return fields;
}

} // namespace solocron::store
