#include "faults/harness/machine.h"

#include "base/error.h"
#include "faults/harness/ailments.h"

#include <QFile>
#include <QRegularExpression>

#include <semaphore.h>
#include <sys/mman.h>

#include <csignal>

namespace solocron::faults {
namespace {

constexpr Instant neverReady = fromEpochMs(1LL << 50);
constexpr Duration processPatience = 60s;

quint16 probePortIn(const QString& log) {
    static const QRegularExpression listening(R"(listening port=(\d+))");
    return listening.match(log).captured(1).toUShort();
}

} // namespace

Machine::Machine(Stage& stage, int number, QStringList connection, quint16 httpPort)
    : stage_(stage), number_(number), name_(nameOf(number)), connection_(std::move(connection)),
      httpPort_(httpPort), jobsFile_(name_ + (isEmbedded() ? ".callbacks" : ".toml")),
      lane_(stage, name_, 100 + number) {
    if (!QFile::exists(FAKETIME_LIBRARY)) {
        throw Error(FAKETIME_LIBRARY " is missing: install libfaketime, or configure SOLOCRON_FAKETIME");
    }
    writeJobs();
    stage_.write(name_ + ".clock", "+0\n");
    start();
}

/// libfaketime leaves these behind when its process is killed.
Machine::~Machine() {
    for (const Life& life : lives_) {
        shm_unlink(("/faketime_shm_" + QByteArray::number(life.pid)).constData());
        sem_unlink(("/faketime_sem_" + QByteArray::number(life.pid)).constData());
    }
}

QProcessEnvironment Machine::environment(const QString& life) const {
    QProcessEnvironment all = QProcessEnvironment::systemEnvironment();
    all.insert("WITNESS_DIR", stage_.path());
    all.insert("WITNESS_LIFE", life);
    all.insert("LD_PRELOAD", FAKETIME_LIBRARY);
    all.insert("FAKETIME_TIMESTAMP_FILE", stage_.path(name_ + ".clock"));
    all.insert("FAKETIME_CACHE_DURATION", "1");
    all.insert("FAKETIME_DONT_FAKE_MONOTONIC", "1");
    all.insert("FAKETIME_FORCE_MONOTONIC_FIX", "0");
    all.insert("NO_FAKE_STAT", "1");
    all.insert("ASAN_OPTIONS", all.value("ASAN_OPTIONS") + ":verify_asan_link_order=0");
    if (stage_.plan.sabotage == Sabotage::Guard) {
        all.insert("SOLOCRON_HELPER_DIR", stage_.path());
    }
    return all;
}

/// In a mixed trial, every second machine has the last release, and every fourth changes with each start.
bool Machine::isLastRelease() const {
    if (isEmbedded() || stage_.plan.releases != Releases::Mixed) {
        return stage_.plan.releases == Releases::Last;
    }
    return number_ % 2 == 1 || (number_ % 4 == 2 && lives_.size() % 2 == 1);
}

void Machine::writeJobs() const {
    const QString text = isEmbedded() ? callbackFile(stage_.jobs)
                                      : jobFile(stage_.jobs, edition_, httpPort_) + ailingJobs(stage_);
    stage_.write(jobsFile_, text.toUtf8());
}

void Machine::start() {
    const QString id = name_ + QString::number(lives_.size());
    QStringList arguments = connection_;
    arguments << "--namespace" << "default" << "--jobs" << stage_.path(jobsFile_) << "--listen"
              << "127.0.0.1:0";
    // One node is often full, so that work passes through the queue.
    arguments << "--slots" << (number_ == 0 ? "4" : "256");
    arguments << "--min-replicas" << (stage_.plan.waitsForReplica ? "1" : "0");
    Event event{.type = "life", .kind = id, .subject = name_, .from = neverReady, .since = wallClock()};
    QString program = test::programPath("solocron");
    if (isEmbedded()) {
        program = test::programPath("solocron-host");
        event.detail = detail::embedded;
    } else if (isLastRelease()) {
        program = test::lastReleaseProgram();
        event.detail = stage_.plan.releases == Releases::Mixed ? detail::lastRelease : QString();
    }
    stage_.setProbePort(name_, 0);
    lives_.push_back({event, std::make_unique<test::NodeProcess>(name_, arguments, environment(id),
                                                                 stage_.path(id + ".log"), program)});
    current().pid = current().process->pid();
}

void Machine::end(Life& life) {
    if (&life == &current()) {
        stage_.setProbePort(name_, 0);
    }
    life.event.to = wallClock();
    stage_.note(life.event);
    life.process.reset();
}

bool Machine::wasTurnedAway(Life& life) {
    const QString log = life.process->log();
    return life.process->wait() == 3 && log.contains("no permission") && !log.contains("ready to claim");
}

void Machine::awaitExit(Life& life) {
    if (!becomesTrue(processPatience, [&] { return !life.process->isRunning(); })) {
        stage_.problem(life.event.kind + " did not stop");
    } else if (life.event.from != neverReady && life.process->wait() != 0) {
        stage_.problem(life.event.kind + " did not stop cleanly");
    }
    end(life);
}

void Machine::tend() {
    Life& life = current();
    if (!life.process->isRunning()) {
        if (!wasTurnedAway(life)) {
            stage_.problem(life.event.kind + " exited by itself");
        }
        end(life);
        start();
    } else if (life.event.from == neverReady &&
               becomesTrue(1s, [&] { return life.process->log().contains("ready to claim"); })) {
        life.event.from = wallClock();
        stage_.setProbePort(name_, probePortIn(life.process->log()));
    }
}

void Machine::awaitReady() {
    const auto isSettled = [this] {
        tend();
        return current().event.from != neverReady || !lives_.front().process;
    };
    if (!becomesTrue(processPatience, isSettled) || !lives_.front().process) {
        throw Error("the node " + name_ + " did not become ready");
    }
}

void Machine::causeFaults() {
    std::vector<Fault> faults{{"kill", 3, [this] { kill(); }},
                              {"short_freeze", 3, [this] { freeze(lane_.between(100ms, 1300ms)); }},
                              {"long_freeze", 2, [this] { freeze(lane_.between(2500ms, 6500ms)); }},
                              {"restart", 1, [this] { restart(); }},
                              {"clock_jump", 2, [this] { jumpClock(); }}};
    if (!isEmbedded()) {
        faults.push_back({"kill_guard", 2, [this] { killGuard(); }});
        faults.push_back({"reload", 2, [this] { reload(); }});
        faults.push_back({"redefine", 2, [this] { redefine(); }});
    }
    for (Fault& fault : faults) {
        fault.cause = [this, cause = fault.cause] {
            tend();
            cause();
            tend();
        };
    }
    lane_.run(faults, 3s);
    // A node that was turned away is needed for settling. The last denial ends with the faults.
    becomesTrue(processPatience, [this] {
        tend();
        return current().event.from != neverReady;
    });
}

void Machine::shutDown() {
    tend();
    current().process->signal(SIGTERM);
    current().process->signal(SIGINT);
    awaitExit(current());
}

std::optional<pid_t> Machine::guard() {
    const QString children = QString("/proc/%1/task/%1/children").arg(current().pid);
    for (const QByteArray& child : contentsOf(children).split(' ')) {
        if (QFile::symLinkTarget("/proc/" + child + "/exe").endsWith("/solocron-guard")) {
            return child.toInt();
        }
    }
    return {};
}

void Machine::kill() {
    end(current());
    stage_.wait(lane_.between(0ms, 1500ms));
    start();
}

/// Nothing is promised while a node and its guard are both out of action, so this waits for the next guard.
void Machine::killGuard() {
    std::optional<pid_t> old;
    // tend() deals with a node that has exited.
    const auto hasExited = [this] { return !current().process->isRunning(); };
    becomesTrue(processPatience, [&] { return (old = guard()).has_value() || hasExited(); });
    if (old) {
        ::kill(*old, SIGKILL);
        becomesTrue(processPatience, [&] { return guard().value_or(*old) != *old || hasExited(); });
    }
    if ((!old || guard().value_or(*old) == *old) && !hasExited()) {
        stage_.problem(current().event.kind + " did not replace its guard");
    }
}

void Machine::freeze(Duration length) {
    current().process->signal(SIGSTOP);
    lane_.impairFor(length, {}, detail::frozen);
    current().process->signal(SIGCONT);
}

/// The next process starts while the last is still stopping.
void Machine::restart() {
    Life& old = current();
    old.process->signal(SIGTERM);
    stage_.wait(lane_.between(0ms, 500ms));
    start();
    awaitExit(old);
}

void Machine::reload() {
    edition_ = {.version = lane_.below(3), .generation = stage_.generation};
    writeJobs();
    if (lane_.below(2) == 0 && current().event.from != neverReady) {
        current().process->signal(SIGHUP);
    }
}

/// The new definitions outrank all others, and take over while runs of the old ones are going.
void Machine::redefine() {
    edition_.generation = ++stage_.generation;
    writeJobs();
}

void Machine::jumpClock() {
    static const QByteArrayList offsets{"+3", "-3", "+90", "-90", "+3h", "-3h", "+400d", "-400d"};
    stage_.write(name_ + ".clock", offsets[lane_.below(int(offsets.size()))] + '\n');
}

} // namespace solocron::faults
