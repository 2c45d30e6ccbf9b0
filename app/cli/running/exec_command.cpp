#include "base/signal_watcher.h"
#include "cli/shared/commands.h"
#include "cli/shared/print.h"
#include "node/holding/locked_command.h"
#include "run/process/init.h"

#include <csignal>

namespace solocron::cli {
namespace {

struct ExecFlags {
    client::Connection connection;
    LockSpec lock;
    std::optional<Duration> hold;
    std::optional<Duration> ttl;
    std::optional<int> busyExit;
    QByteArray program;
};

LockSpec lockOfExec(const ExecFlags& flags) {
    LockSpec lock = flags.lock;
    lock.hold = *flags.hold;
    lock.ttl = flags.ttl.value_or(Job().lease);
    if (lock.ttl < 1s) {
        throw InputError("--ttl: it must be at least 1s");
    }
    if (std::max(lock.ttl, lock.hold) > std::chrono::days(3650)) {
        throw InputError("--hold and --ttl can be 3650d at most");
    }
    return lock;
}

/// `rest` is what the parser left: "--" and the program's arguments. As values of an option they
/// would be rewritten, since the parser takes "[a,b]" for a list.
QStringList wordsToExecute(const QByteArray& program, std::vector<std::string> rest) {
    if (rest.empty() || rest.front() != "--") {
        const QString first = rest.empty() ? "" : QString::fromStdString(rest.front()).section('=', 0, 0);
        throw InputError((first.startsWith("--") ? "unexpected " + first : "put -- before the command") +
                         "; see `solocron exec --help`");
    }
    rest.front() = program.toStdString();
    QStringList words;
    for (const std::string& word : rest) {
        words += QString::fromStdString(word);
        if (words.last().toStdString() != word) {
            throw InputError(QString("word %1 of the command is not UTF-8").arg(words.size()));
        }
    }
    return words;
}

/// Those that were ignored at the start, as under nohup, stay ignored.
std::vector<int> signalsForExec() {
    std::vector<int> wanted{SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2, SIGALRM, SIGWINCH, SIGTSTP};
    std::erase_if(wanted, [](int signal) {
        struct sigaction action{};
        return sigaction(signal, nullptr, &action) == 0 && action.sa_handler == SIG_IGN;
    });
    return wanted;
}

int statusOfExec(const run::Result& result, const QString& key) {
    if (result.outcome == Outcome::Lost) {
        printNotice(
            QString("the command was stopped, since it lost the lock %1: %2").arg(key, result.reason));
        return 1;
    }
    if (result.signal || result.exitCode) {
        return result.signal ? 128 + *result.signal : *result.exitCode;
    }
    printNotice(result.reason);
    return result.reason.endsWith(qt_error_string(ENOENT)) ? 127 : 126;
}

int runUnderLock(const ExecFlags& flags, const QStringList& words) {
    run::becomeInitIfFirstProcess();
    const LockSpec lock = lockOfExec(flags);
    node::LockedCommand command(requireConnection(flags.connection).redis, lock, words);
    if (!command.take()) {
        return flags.busyExit.value_or(0);
    }
    const SignalWatcher watcher(signalsForExec(), [&](int signal) {
        signal == SIGTSTP ? printNotice("not suspended, since the lock must be renewed")
                          : command.forwardSignal(signal);
    });
    const int status = statusOfExec(command.run(), lock.key);
    try {
        command.release();
    } catch (const client::RedisError& error) {
        printNotice(QString("the lock %1 is left to expire: %2").arg(lock.key, error.message()));
    }
    return status;
}

constexpr const char* execDetails =
    R"(The command is run directly, with no shell, and its words must be UTF-8. It gets this program's input, output and signals, and its environment less the Redis URL and password. What it leaves in the background is ended with it. It cannot open /dev/tty, as sudo and ssh do to ask for a password, and Ctrl-Z is refused.

If Redis is away or this program is frozen, the command is killed before the key can expire. If this program is killed, so is the command, and the key is left to expire. If the key is deleted or Redis loses it, the command is killed at the next renewal, within 4 s; until then, another can overlap it.

The exit status is the command's, or else one of these. For 1, 2 and 3, standard error says why.
  0, or --busy-exit           Someone else has the key, and nothing ran
  1                           The lock was lost and the command stopped, or Redis refused to store the key
  2                           Bad usage
  3                           Redis is unreachable or denies access. Nothing ran, but if replies were lost, the key may keep other hosts out until it expires
  126, 127                    The command could not be executed, or was not found
  128 + n                     Signal n killed it)";

void addExecCommand(CLI::App& app) {
    const auto flags = std::make_shared<ExecFlags>();
    CLI::App& command =
        addCommand(app, "exec", "Run one command under a named lock, from a crontab or a timer",
                   "solocron exec --key nightly-report --hold 5m -- make-report --all\n"
                   "solocron exec --key sync --hold 0 --busy-exit 75 -- sh -c 'fetch && merge'");
    addDetails(command, execDetails);
    addText(command, "--key", flags->lock.key, "The Redis key, as it stands")->required();
    addDuration(command, "--hold", flags->hold,
                "Keep the key at least this long: more than the hosts' clocks differ, less than the interval")
        ->required();
    addText(command, "--value", flags->lock.value, "What the key's value starts with (default: 1)");
    addNumber(command, "--db", flags->lock.db, 0, 1'000'000, "The key's database (default: the URL's)");
    addDuration(command, "--ttl", flags->ttl, "How long the key outlasts its last renewal (default: 2m)");
    addNumber(command, "--busy-exit", flags->busyExit, 0, 255,
              "The exit status if someone else has the key (default: 0)");
    addBytes(command, "COMMAND", flags->program, "After --, a program and its arguments")->required();
    addConnectionOptions(command, flags->connection);
    command.prefix_command();
    command.callback([flags, &command] {
        throw Exit{runUnderLock(*flags, wordsToExecute(flags->program, command.remaining()))};
    });
}

const Registration execCommand(Topic::Running, addExecCommand);

} // namespace
} // namespace solocron::cli
