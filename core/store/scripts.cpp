#include "store/scripts.h"

#include <QMap>
#include <QRegularExpression>

#include <map>
#include <mutex>

namespace solocron::store {
namespace {

const QMap<QByteArray, QByteArray>& luaFiles() {
    static const QMap<QByteArray, QByteArray> files{
#include "lua_sources.inc"
    };
    return files;
}

/// A script's text, and where each file begins in it.
class Bundle {
public:
    explicit Bundle(const QByteArray& name) {
        if (!luaFiles().contains(name)) {
            throw std::out_of_range("no script is named " + name.toStdString());
        }
        addImportsOf(name);
        append(name);
        script_.emplace(std::exchange(text_, {}));
    }

    const redis::Script& script() const { return *script_; }

    QString placeOf(int line) const {
        const auto after = firstLines_.upper_bound(line);
        const auto& [first, file] = after == firstLines_.begin() ? *after : *std::prev(after);
        return QString("%1.lua:%2").arg(file).arg(line - first + 1);
    }

private:
    void addImportsOf(const QByteArray& file) {
        static const QRegularExpression import(R"(^local \w+ = require(?:_on_use)? '([\w.]+)'$)",
                                               QRegularExpression::MultilineOption);
        for (const auto& match : import.globalMatch(luaFiles().value(file))) {
            const QByteArray module = match.captured(1).toLatin1();
            const QByteArray imported = QByteArray(module).replace('.', '/');
            if (!modules_.contains(module)) {
                modules_ += module;
                addImportsOf(imported);
                text_ += "modules['" + module + "'] = function()\n";
                append(imported);
                text_ += "end\n";
            }
        }
    }

    void append(const QByteArray& file) {
        firstLines_.emplace(int(text_.count('\n')) + 1, file);
        text_ += luaFiles().value(file);
    }

    QByteArray text_ = luaFiles().value("prelude");
    QByteArrayList modules_;
    std::map<int, QByteArray> firstLines_;
    std::optional<redis::Script> script_;
};

/// Made at its first use. Making all would take longer than most commands, or freeing a dead node's leases.
const Bundle& bundle(const char* name) {
    static std::mutex mutex;
    static std::map<std::string, Bundle> bundles;
    const std::lock_guard lock(mutex);
    return bundles.try_emplace(name, name).first->second;
}

/// Scripts decline with "SOLOCRON <KIND> <message>".
[[noreturn]] void throwFromScript(const char* name, const redis::Error& error) {
    static const QRegularExpression form("SOLOCRON ([A-Z]+) (.*)");
    static const QMap<QString, Refusal::Kind> kinds{{"FORGOT", Refusal::Kind::Forgot},
                                                    {"NOINFO", Refusal::Kind::NoInfo},
                                                    {"NEWER", Refusal::Kind::NewerFormat},
                                                    {"UNKNOWN", Refusal::Kind::Unknown}};
    const QString message = withSourcePlaces(name, error.message());
    const auto match = form.match(message);
    if (error.failure() == redis::Failure::Rejected && match.hasMatch()) {
        throw Refusal(kinds.value(match.captured(1), Refusal::Kind::Other), match.captured(2));
    }
    throw redis::Error(error.failure(), message);
}

Task<redis::Reply> runReplicated(redis::Client* redis, const char* name, QByteArray key,
                                 QByteArrayList arguments, int minReplicas) {
    redis::Replicated result = co_await redis->evalAndWait(script(name), key, arguments, minReplicas, 200ms);
    if (result.replicas < minReplicas) {
        throw Error(
            QString("only %1 of %2 replicas confirmed a claim (--min-replicas); nothing starts until they do")
                .arg(result.replicas)
                .arg(minReplicas));
    }
    co_return std::move(result.reply);
}

} // namespace

QByteArrayList scriptNames() {
    QByteArrayList names = luaFiles().keys();
    names.removeIf([](const QByteArray& name) { return name.startsWith("lib/") || name == "prelude"; });
    return names;
}

const redis::Script* script(const char* name) {
    return &bundle(name).script();
}

QString withSourcePlaces(const char* name, QString message) {
    // Redis adds the place where an error last left the script, which is not where it was raised.
    static const QRegularExpression raised(R"((?<!@)user_script:\d+)");
    static const QRegularExpression added(
        R"( script: \w+, on @user_script:\d+\.|(Error running script \(call to \w+\): )?@user_script: ?\d+: -?)");
    static const QRegularExpression place(R"(@?user_script: ?(\d+))");
    if (message.contains(raised)) {
        message.remove(added);
    }
    for (auto match = place.match(message); match.hasMatch(); match = place.match(message)) {
        message.replace(match.capturedStart(), match.capturedLength(),
                        bundle(name).placeOf(match.captured(1).toInt()));
    }
    return message;
}

Task<redis::Reply> runScript(redis::Client* redis, const char* name, QByteArray key, QByteArrayList arguments,
                             int minReplicas) {
    Task<redis::Reply> call = minReplicas > 0
                                  ? runReplicated(redis, name, key, std::move(arguments), minReplicas)
                                  : redis->eval(script(name), key, std::move(arguments));
    try {
        redis::Reply reply = co_await std::move(call);
        co_return reply;
    } catch (const redis::Error& error) {
        throwFromScript(name, error);
    }
}

} // namespace solocron::store
