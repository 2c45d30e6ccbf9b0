#pragma once

// What every run of the fault harness leaves behind, be it a command, a request or a callback. It uses no Qt,
// since the command is started hundreds of times a second.

#include <fcntl.h>
#include <sys/file.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <ctime>
#include <string>
#include <system_error>

namespace solocron::faults {

/// What a run knows of itself. Times are RFC 3339 or milliseconds since 1970.
struct RunFacts {
    std::string token;
    std::string job;
    std::string scheduledAt;
    std::string shard;
    std::string attempt;
    std::string node;
    std::string life;
};

/// Appends a run's start and end to witness.log, and holds a kernel lock in between, so that overlap is
/// seen without any clock.
class Testimony {
public:
    /// `exclusion` is one of:
    ///   NAME    the run excludes others of that name and shard
    ///   NAME@   the same, on its own node only
    ///   *       it notes every other run of its job that it meets, and the checker judges by their parts
    ///   #NAME   it notes the other runs of that group that were all going at one moment with it
    /// After a leading "-", its definition allows overlap.
    Testimony(std::string folder, const RunFacts& run, std::string exclusion)
        : folder_(std::move(folder)), token_(run.token) {
        const bool mayOverlap = exclusion.starts_with('-');
        exclusion.erase(0, mayOverlap ? 1 : 0);
        std::string met;
        if (exclusion == "*") {
            met = join(run.job);
        } else if (exclusion.starts_with('#')) {
            met = stillGoing(join(exclusion));
        } else if (!mayOverlap) {
            met = exclude(exclusion + (exclusion.ends_with('@') ? run.node : "") + '.' + run.shard);
        }
        std::string line = "start " + token_ + ' ' + (met.empty() ? "free" : met);
        for (const std::string& word :
             {microseconds(CLOCK_BOOTTIME), microseconds(CLOCK_REALTIME), run.job, run.scheduledAt, run.shard,
              run.attempt, run.node, run.life, std::string(mayOverlap ? "allow" : "alone")}) {
            line += ' ' + word;
        }
        log_ = openInFolder("witness.log", O_WRONLY | O_APPEND);
        append(log_, line);
    }

    ~Testimony() {
        close(lock_);
        close(log_);
    }
    Testimony(const Testimony&) = delete;
    Testimony& operator=(const Testimony&) = delete;

    /// Not for a run that is stopped.
    void end(int status) const {
        append(log_, "end " + token_ + ' ' + std::to_string(status) + ' ' + microseconds(CLOCK_BOOTTIME));
    }

private:
    /// A system call, since libfaketime shifts clock_gettime() in a node's process.
    static std::string microseconds(clockid_t clock) {
        timespec time{};
        syscall(SYS_clock_gettime, clock, &time);
        return std::to_string(time.tv_sec * 1'000'000 + time.tv_nsec / 1000);
    }

    static long checked(long result, const std::string& what) {
        if (result < 0) {
            throw std::system_error(errno, std::generic_category(), what);
        }
        return result;
    }

    /// One write, so that the lines of different runs never mix.
    static void append(int file, const std::string& line) {
        checked(write(file, (line + '\n').c_str(), line.size() + 1), "write");
    }

    int openInFolder(const std::string& name, int flags) const {
        return int(checked(open((folder_ + '/' + name).c_str(), flags | O_CREAT | O_CLOEXEC, 0600), name));
    }

    /// Takes the lock, or else gives the token of the run that has it.
    std::string exclude(const std::string& name) {
        lock_ = openInFolder(name + ".lock", O_RDWR);
        if (flock(lock_, LOCK_EX | LOCK_NB) == 0) {
            append(lock_, token_);
            return {};
        }
        std::string holder(token_.size(), '0');
        return read(lock_, holder.data(), holder.size()) >= 0 ? holder : "0";
    }

    /// Locks the byte whose offset is the token, and gives the offsets that other processes have locked.
    std::string join(const std::string& name) {
        lock_ = openInFolder(name + ".lock", O_RDWR);
        struct flock own = {
            .l_type = F_RDLCK, .l_whence = SEEK_SET, .l_start = std::stoll(token_), .l_len = 1};
        checked(fcntl(lock_, F_SETLK, &own), "lock");
        return lockedBetween(0, off_t(1) << 62);
    }

    /// Each with a comma after it. The kernel names any one lock in a range, so both sides of it are
    /// searched.
    std::string lockedBetween(off_t first, off_t end) const {
        if (first >= end) {
            return {};
        }
        struct flock found = {
            .l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = first, .l_len = end - first};
        checked(fcntl(lock_, F_GETLK, &found), "test a lock");
        if (found.l_type == F_UNLCK) {
            return {};
        }
        return lockedBetween(first, found.l_start) + std::to_string(found.l_start) + ',' +
               lockedBetween(found.l_start + 1, end);
    }

    /// A search may find both a run and the one that took its place. Those that are still going after it were
    /// all going as it ended.
    std::string stillGoing(const std::string& tokens) const {
        std::string going;
        for (size_t at = 0; at < tokens.size(); at = tokens.find(',', at) + 1) {
            const off_t token = std::stoll(tokens.substr(at));
            going += lockedBetween(token, token + 1);
        }
        return going;
    }

    std::string folder_;
    std::string token_;
    int lock_ = -1;
    int log_ = -1;
};

} // namespace solocron::faults
