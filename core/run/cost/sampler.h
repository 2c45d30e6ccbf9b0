#pragma once

#include "base/errands.h"
#include "run/cost/process_trees.h"
#include "run/cost/tree_sample.h"

#include <QTimer>

#include <map>

namespace solocron::run {

/// Samples the processes of commands, on another thread. A command that ends before its first sample costs
/// no system call, and its peak is an estimate: the pages that it touched.
///
/// Sampling misses a burst between two samples, a daemon that detaches at once, files in /dev/shm that nobody
/// has mapped, and the last moments of a process that nobody waits for. It takes at most about a 20th of a
/// core, so with very many processes the gaps grow, to about 3 s.
class Sampler {
public:
    struct Subject {
        pid_t session = 0;
        std::optional<qint64> memoryLimit;
        /// Called from the event loop, with the sessions of the tree.
        std::function<void(const TreeSample&, const std::vector<pid_t>& sessions)> sampled;
    };

    Sampler();

    /// Gives a ticket for remove(), which is never 0.
    quint64 add(Subject subject);
    void remove(quint64 ticket) { watched_.erase(ticket); }

private:
    struct Watched {
        Subject subject;
        BootTime since;
        BootTime dueAt;
        qint64 peakMemory = 0;
    };
    struct Round;

    void beginRound();
    void endRound(const Round& round);
    void planRound();

    std::map<quint64, Watched> watched_;
    quint64 lastTicket_ = 0;
    /// For the round that is under way, of which there is at most one.
    std::shared_ptr<ProcessTrees> trees_ = std::make_shared<ProcessTrees>();
    bool isSampling_ = false;
    BootTime restsUntil_;
    QTimer timer_;
    Errands errands_{"solocron-sample"};
};

} // namespace solocron::run
