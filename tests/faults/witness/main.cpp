// solocron-witness EXCLUSION MILLISECONDS FAILURES obeys|ignores
//
// The command of every job in the fault harness. It appends its start and its end to
// $WITNESS_DIR/witness.log, and holds a kernel lock named EXCLUSION ("-": none) in between, so that
// overlap is seen without any clock. In EXCLUSION, @ stands for its node. Its first FAILURES attempts
// fail. The last argument says what it does about TERM.

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>

namespace {

std::string variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "?" : value;
}

std::string microseconds(clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return std::to_string(time.tv_sec * 1'000'000 + time.tv_nsec / 1000);
}

int openInFolder(const std::string& name, int flags) {
    const int file = open((variable("WITNESS_DIR") + '/' + name).c_str(), flags | O_CREAT, 0600);
    if (file < 0) {
        std::perror(name.c_str());
        std::exit(2);
    }
    return file;
}

/// One write, so that the lines of different runs never mix.
void append(int file, const std::string& line) {
    if (write(file, (line + '\n').c_str(), line.size() + 1) < 0) {
        std::exit(2);
    }
}

/// Takes the lock until this process is gone. Gives "free", or the token of the run that has it.
std::string exclude(const std::string& name, const std::string& token) {
    const int file = openInFolder(name + ".lock", O_RDWR);
    if (flock(file, LOCK_EX | LOCK_NB) == 0) {
        append(file, token);
        return "free";
    }
    std::string holder(token.size(), '0');
    return read(file, holder.data(), holder.size()) >= 0 ? holder : "0";
}

} // namespace

int main(int count, char** arguments) {
    if (count != 5) {
        std::fputs("only solocron-faults has a use for this program\n", stderr);
        return 2;
    }
    if (std::string(arguments[4]) == "ignores") {
        std::signal(SIGTERM, SIG_IGN);
    }
    const std::string token = variable("SOLOCRON_FENCING_TOKEN");
    std::string exclusion = arguments[1];
    if (exclusion.ends_with('@')) {
        exclusion += variable("SOLOCRON_NODE");
    }
    exclusion += '.' + variable("SOLOCRON_SHARD");
    const bool isExclusive = !exclusion.starts_with('-');

    std::string line = "start " + token + ' ' + (isExclusive ? exclude(exclusion, token) : "free") + ' ' +
                       microseconds(CLOCK_BOOTTIME) + ' ' + microseconds(CLOCK_REALTIME);
    for (const char* name : {"SOLOCRON_JOB", "SOLOCRON_SCHEDULED_AT", "SOLOCRON_SHARD", "SOLOCRON_ATTEMPT",
                             "SOLOCRON_NODE", "WITNESS_LIFE"}) {
        line += ' ' + variable(name);
    }
    const int log = openInFolder("witness.log", O_WRONLY | O_APPEND);
    append(log, line);

    usleep(std::stoi(arguments[2]) * 1000);
    const int status = std::stoi(variable("SOLOCRON_ATTEMPT")) <= std::stoi(arguments[3]) ? 1 : 0;
    append(log, "end " + token + ' ' + std::to_string(status) + ' ' + microseconds(CLOCK_BOOTTIME));
    return status;
}
