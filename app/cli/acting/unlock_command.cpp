#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/print.h"

namespace solocron::cli {
namespace {

struct UnlockOptions {
    QByteArray key;
    QByteArray value;
    std::optional<int> db;
    bool force = false;
};

void unlockKey(Console& console, const UnlockOptions& options) {
    const std::vector<Run> going =
        blockOn(console.unlock(options.key, options.db, options.value, options.force));
    printLine("freed " + QString::fromUtf8(options.key));
    for (const Run& run : going) {
        printNotice(
            QString("run %2 of %1 had it, and shows as running until %3 notices and acts on `on_lease_lost`. "
                    "Another run may start beside it; `solocron cancel %1 --run %2` ends it")
                .arg(run.job, run.id, run.node));
    }
}

constexpr const char* unlockDetails =
    R"(It exits with 1 if the key has another value. Another program is not told that its key is gone. A Redisson lock is freed by deleting its holder's field, and its waiters notice when the old TTL ends; read-write locks are refused.

Freeing the lease or lock of a run that is still going lets another run start beside it, so prefer `solocron cancel`.)";

void addUnlockCommand(CLI::App& app) {
    const auto options = std::make_shared<UnlockOptions>();
    CLI::App& command =
        addCommand(app, "unlock", "Free a key, only if it still has the value that you saw",
                   "solocron unlock report --if-value 1@solocron/alpha/report/1799977800000412\n"
                   "solocron unlock simpleTask:methodOne --db 2 --if-value 1 --force");
    addDetails(command, unlockDetails);
    addBytes(command, "KEY", options->key, "As `solocron locks` shows it")->required();
    addBytes(command, "--if-value", options->value, "Its whole value, as `solocron locks` shows it")
        ->required()
        ->type_name("VALUE");
    addNumber(command, "--db", options->db, 0, 1'000'000, "Its database (default: the URL's)");
    addFlag(command, "--force", options->force, "Needed for another program's key");
    runWithConsole(command, [options](Console& console) { unlockKey(console, *options); });
}

const Registration unlockCommand(Topic::Acting, addUnlockCommand);

} // namespace
} // namespace solocron::cli
