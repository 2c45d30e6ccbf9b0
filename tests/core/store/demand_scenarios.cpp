#include "core/store/demand_scenarios.h"

namespace solocron::test {
namespace {

void demandAll(Rig& rig, const Caller& node, const std::vector<Demand>& demands) {
    blockOn(rig.operations.demand(node.job("job"), demands));
}

Caller& addNodeWithDelayedRuns(Rig& rig) {
    Caller& a = rig.add("a", {defined("job", "params.n.default = '0'\noverlap = 'allow'", "")});
    demandAll(
        rig, a,
        {{.in = 1s, .key = "first"}, {.params = {{"n", "1"}}, .in = 1s}, {.in = 30 * 24h, .key = "last"}});
    return a;
}

} // namespace

void demandOfEveryKind(Rig& rig) {
    const Caller& a = addNodeWithDelayedRuns(rig);
    rig.save();
    demandAll(rig, a, {{.key = "now"}, {.key = "last"}, {.in = 100ms, .key = "soon"}});
}

void cancelADelayedRunByKey(Rig& rig) {
    addNodeWithDelayedRuns(rig);
    rig.save();
    blockOn(rig.operations.cancelByKey("job", "last"));
}

void takeDelayedRuns(Rig& rig) {
    Caller& a = addNodeWithDelayedRuns(rig);
    rig.advance(1s);
    rig.save();
    a.take("job");
}

void rerunAPart(Rig& rig) {
    Caller& a = rig.add("a", {defined("job", "shards = 2", "")});
    rig.trigger("job");
    const std::vector<store::Grant> parts = a.take("job").grants;
    a.finish(parts.at(0));
    a.finish(parts.at(1), Outcome::Failed);
    rig.save();
    blockOn(rig.operations.rerun(parts.at(1).run, {{"0", Outcome::Succeeded}}, false));
}

} // namespace solocron::test
