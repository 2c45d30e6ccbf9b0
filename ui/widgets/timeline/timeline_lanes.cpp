#include "ui/widgets/timeline/timeline_lanes.h"

#include "ui/models/text/words.h"

#include <map>

namespace solocron::ui {
namespace {

void assignTracks(Lane& lane) {
    std::vector<Instant> freeFrom;
    for (Lane::Bar& bar : lane.bars) {
        const auto track =
            std::ranges::find_if(freeFrom, [&](Instant time) { return time <= startOf(bar.run); });
        bar.track = int(track - freeFrom.begin());
        freeFrom.resize(std::max(freeFrom.size(), size_t(bar.track) + 1));
        freeFrom[bar.track] = bar.run.startedAt ? bar.run.finishedAt.value_or(Instant::max())
                                                : bar.run.lastScheduledAt.value_or(bar.run.scheduledAt);
    }
    lane.tracks = std::max(1, int(freeFrom.size()));
}

} // namespace

std::vector<Lane> lanesOf(const QStringList& nodes, const std::vector<const Run*>& runs) {
    std::map<QString, Lane> byNode;
    Lane notRun;
    for (const QString& node : nodes) {
        byNode[node];
    }
    for (const Run* run : runs) {
        if (run->outcome != Outcome::Queued) {
            (run->startedAt ? byNode[run->node] : notRun).bars.push_back({*run});
        }
    }
    std::vector<Lane> lanes;
    for (auto& [node, lane] : byNode) {
        lane.node = node;
        assignTracks(lane);
        lanes.push_back(std::move(lane));
    }
    if (!notRun.bars.empty()) {
        assignTracks(notRun);
        lanes.push_back(std::move(notRun));
    }
    return lanes;
}

} // namespace solocron::ui
