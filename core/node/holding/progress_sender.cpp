#include "node/holding/progress_sender.h"

#include "store/session/run_figures.h"

namespace solocron::node {
namespace {

constexpr size_t mostProgressReportsAtOnce = 100;
constexpr qsizetype bytesOfProgressReport = 512;

} // namespace

ProgressSender::ProgressSender(Link& link, Runs& runs)
    : link_(link), runs_(runs),
      duty_(
          link, [this] { return link_.phase.isJoined() && !link_.phase.isRestoring() && !link_.isAway(); },
          [this] { return send(); }) {}

void ProgressSender::look(HeldRun& held) {
    std::optional<RunProgress> progress = runs_.runner().progressOf(held.run.id);
    if (progress && progress != held.run.progress) {
        held.run.progress = std::move(progress);
        giveTurn(held.run.id);
    }
}

void ProgressSender::redisForgot() {
    for (const HeldPtr& held : runs_.all()) {
        if (held->run.progress) {
            giveTurn(held->run.id);
        }
    }
}

void ProgressSender::giveTurn(const QString& runId) {
    if (!turns_.contains(runId)) {
        turns_ += runId;
    }
    duty_.runSoon();
}

Task<> ProgressSender::send() {
    std::vector<store::ProgressReport> reports;
    for (qint64 room = link_.session.bulkBytes();
         !turns_.isEmpty() && room > 0 && reports.size() < mostProgressReportsAtOnce;) {
        const HeldPtr held = runs_.all().value(turns_.takeFirst());
        if (held && held->phase == HeldRun::Phase::Going) {
            reports.push_back({held->run.id, *held->run.progress});
            room -= bytesOfProgressReport;
        }
    }
    try {
        if (!reports.empty()) {
            co_await store::writeProgress(&link_.session, reports);
        }
    } catch (const redis::Error& error) {
        // A full Redis does without.
        if (error.failure() != redis::Failure::OutOfMemory) {
            for (const store::ProgressReport& report : reports) {
                turns_ += report.runId;
            }
            turns_.removeDuplicates();
            throw;
        }
    }
    if (!turns_.isEmpty()) {
        duty_.runSoon();
    }
}

} // namespace solocron::node
