#include "faults/harness/machine.h"

#include "base/error.h"

#include <QFile>
#include <QRegularExpression>

#include <semaphore.h>
#include <sys/mman.h>

#include <csignal>

namespace solocron::faults {
namespace {

constexpr Instant neverReady = fromEpochMs(1LL << 50);
constexpr Duration processPatience = 60s;

QByteArray contentsOf(const QString& path) {
    QFile file(path);
    return file.open(QIODevice::ReadOnly) ? file.readAll() : QByteArray();
}

} // namespace

Machine::Machine(Stage& stage, int number, QStringList connection)
    : stage_(stage), number_(number), name_(nameOf(number)), connection_(std::move(connection)),
      lane_(stage, name_, 100 + number) {
    if (!QFile::exists(FAKETIME_LIBRARY)) {
        throw Error(FAKETIME_LIBRARY " is missing: install libfaketime, or configure SOLOCRON_FAKETIME");
    }
    stage_.write(name_ + ".toml", jobFile(stage_.jobs, 0).toUtf8());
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

void Machine::start() {
    const QString id = name_ + QString::number(lives_.size());
    // One node is often full, so that work passes through the queue.
    const QStringList arguments = connection_ + QStringList{"--namespace", "default",
                                                            "--jobs",      stage_.path(name_ + ".toml"),
                                                            "--slots",     number_ == 0 ? "4" : "256"};
    lives_.push_back(
        {{.type = "life", .kind = id, .subject = name_, .from = neverReady, .since = wallClock()},
         std::make_unique<test::NodeProcess>(name_, arguments, environment(id), stage_.path(id + ".log"))});
    current().pid = current().process->pid();
}

void Machine::end(Life& life) {
    life.event.to = wallClock();
    stage_.note(life.event);
    life.process.reset();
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
        stage_.problem(life.event.kind + " exited by itself");
        end(life);
        start();
    } else if (life.event.from == neverReady &&
               becomesTrue(1s, [&] { return life.process->log().contains("ready to claim"); })) {
        life.event.from = wallClock();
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
                              {"kill_guard", 2, [this] { killGuard(); }},
                              {"short_freeze", 3, [this] { freeze(lane_.between(100ms, 1300ms)); }},
                              {"long_freeze", 2, [this] { freeze(lane_.between(2500ms, 6500ms)); }},
                              {"restart", 1, [this] { restart(); }},
                              {"reload", 2, [this] { reload(); }},
                              {"clock_jump", 2, [this] { jumpClock(); }}};
    for (Fault& fault : faults) {
        fault.cause = [this, cause = fault.cause] {
            tend();
            cause();
            tend();
        };
    }
    lane_.run(faults, 3s);
}

void Machine::shutDown() {
    tend();
    current().process->signal(SIGTERM);
    current().process->signal(SIGINT);
    awaitExit(current());
    static const QRegularExpression alarming(
        ".*(Sanitizer|runtime error:|unexpected data|Error running script|ERR user_script).*");
    for (const Life& life : lives_) {
        const auto match =
            alarming.match(QString::fromUtf8(contentsOf(stage_.path(life.event.kind + ".log"))));
        if (match.hasMatch()) {
            stage_.problem(life.event.kind + " logged " + match.captured());
        }
    }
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
    if (becomesTrue(processPatience, [&] { return (old = guard()).has_value(); })) {
        ::kill(*old, SIGKILL);
    }
    if (!old || !becomesTrue(processPatience, [&] { return guard().value_or(*old) != *old; })) {
        stage_.problem(current().event.kind + " did not replace its guard");
    }
}

void Machine::freeze(Duration length) {
    current().process->signal(SIGSTOP);
    lane_.impairFor(length);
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
    stage_.write(name_ + ".toml", jobFile(stage_.jobs, lane_.below(3)).toUtf8());
    if (lane_.below(2) == 0 && current().event.from != neverReady) {
        current().process->signal(SIGHUP);
    }
}

void Machine::jumpClock() {
    static const QByteArrayList offsets{"+3", "-3", "+90", "-90", "+3h", "-3h", "+400d", "-400d"};
    stage_.write(name_ + ".clock", offsets[lane_.below(int(offsets.size()))] + '\n');
}

} // namespace solocron::faults
