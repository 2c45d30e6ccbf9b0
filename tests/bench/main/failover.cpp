#include "bench/main/modes.h"
#include "bench/main/starts.h"
#include "bench/main/testbed.h"

namespace solocron::bench {
namespace {

struct Sighting {
    qsizetype node = 0;
    double startedAt = 0;
};

Sighting awaitStart(const QString& what, const QStringList& files, qsizetype ignoredNode = -1) {
    std::optional<Sighting> seen;
    waitFor(what, [&] {
        for (qsizetype node = 0; node < files.size(); ++node) {
            forEachStart(files[node], [&](const StartRecord& start) {
                if (node != ignoredNode) {
                    seen = {node, double(start.startMicroseconds) / 1e6};
                }
            });
        }
        return seen.has_value();
    });
    return *seen;
}

} // namespace

QJsonObject failover(const Plan& plan) {
    Testbed testbed;
    const JobGroup group{.prefix = "long", .count = 1, .options = "rerun_lost = true", .behaviour = "long"};
    testbed.startEmbeddedNodes(plan.nodes, testbed.space(), {group});
    testbed.awaitReady();
    testbed.solocron({"trigger", "long0"});

    const QStringList files = testbed.startFiles(testbed.space(), group);
    const Sighting first = awaitStart("the first run", files);
    sleepUntil(first.startedAt + plan.killAfter);
    const double killedAt = now();
    testbed.nodes()[first.node].kill();
    const Sighting second = awaitStart("a run on another node", files, first.node);
    testbed.stopNodes();
    return {{"kill_after_s", plan.killAfter}, {"rerun_after_s", rounded(second.startedAt - killedAt, 3)}};
}

} // namespace solocron::bench
