#include "cli/shared/commands.h"
#include "cli/shared/console_command.h"
#include "cli/shared/listing.h"
#include "client/diagnosis/wording.h"
#include "client/reading/group_reader.h"

namespace solocron::cli {
namespace {

struct LocksOptions {
    QStringList globs;
    std::optional<int> db;
    bool json = false;
};

QStringList groupRow(const client::LockStatus& lock) {
    return {QString::fromUtf8(lock.key),
            QString::number(lock.db),
            nameOf(lock.kind),
            client::listed(holdingJobs(*lock.group)),
            client::listed(holdingNodes(*lock.group)),
            QString(),
            QString::fromUtf8(lock.value)};
}

QStringList lockRow(const client::LockStatus& lock) {
    if (lock.group) {
        return groupRow(lock);
    }
    constexpr int longestValue = 200;
    const QString value = QString::fromUtf8(lock.value);
    return {QString::fromUtf8(lock.key),
            QString::number(lock.db),
            nameOf(lock.kind),
            lock.job,
            lock.holder + (lock.holderAlive == false ? " (silent)" : ""),
            lock.ttl ? client::roughly(*lock.ttl) : "never",
            value.size() > longestValue ? value.left(longestValue) + "..." : value};
}

void listLocks(Console& console, const LocksOptions& options) {
    QList<client::WatchPattern> patterns;
    for (const QString& glob : options.globs) {
        patterns += {glob, options.db};
    }
    client::LockListing listing = blockOn(console.locks(patterns));
    std::erase_if(listing.locks,
                  [&options](const client::LockStatus& lock) { return options.db && lock.db != options.db; });
    if (options.json) {
        printJson(listing.locks, lockToJson);
    } else {
        printRows(listing.locks, {"KEY", "DB", "KIND", "JOB", "HOLDER", "EXPIRES", "VALUE"}, lockRow,
                  patterns.isEmpty() ? "no lease or lock is held; --match shows other programs' keys"
                                     : "no lease or lock is held, and no key matches");
    }
    if (!listing.problem.isEmpty()) {
        printNotice("warning: " + listing.problem);
    }
}

constexpr const char* locksDetails =
    R"(--match uses SCAN on every primary, finds up to 100,000 keys, and needs no Solocron data in Redis.

With --json, each has these fields.
  key, db, value              The value is cut at 4,096 bytes. For Redisson, it is the holder's field
  kind                        lease, lock, group, shedlock, redisson, or plain for any other string
  group                       For a group: name, limit, holders, and the first 1,000 jobs that are waiting
  job                         The job that holds it or, for another program's key, a job that names it
  holder, holder_alive        A node, a host or a Redisson client; whether a node is alive
  taken_at, fencing_token     Where the value says
  ttl_ms                      null if it never expires)";

void addLocksCommand(CLI::App& app) {
    const auto options = std::make_shared<LocksOptions>();
    CLI::App& command =
        addCommand(app, "locks", "List leases, named locks and groups, and other programs' locks",
                   "solocron locks\nsolocron locks --match 'job-lock:*'           # ShedLock's\n"
                   "solocron locks --match 'simpleTask:*' --db 2");
    addDetails(command, locksDetails);
    addTexts(command, "--match", options->globs, "Also the keys that match; may be repeated")
        ->allow_extra_args(false)
        ->type_name("GLOB");
    addNumber(command, "--db", options->db, 0, 1'000'000,
              "Only this database (default for --match: the URL's)");
    addJsonFlag(command, options->json);
    runWithConsole(command, [options](Console& console) { listLocks(console, *options); });
}

const Registration locksCommand(Topic::Looking, addLocksCommand);

} // namespace
} // namespace solocron::cli
