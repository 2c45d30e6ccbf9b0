#include "core/store/group_scenarios.h"

namespace solocron::test {
namespace {

Caller& addNodeWithALine(Rig& rig, const QString& keysOfFirst = "group.name = 'g'") {
    Caller& a =
        rig.add("a", {defined("first", keysOfFirst, "@delay 1s"), defined("second", "group.name = 'g'")});
    rig.trigger("first");
    rig.trigger("second");
    return a;
}

} // namespace

void takeAPlace(Rig& rig) {
    Caller& a = addNodeWithALine(rig);
    rig.save();
    a.take("first");
}

void freeAPlace(Rig& rig) {
    Caller& a = addNodeWithALine(rig);
    const store::Grant going = a.take("first").grants.at(0);
    rig.save();
    a.finish(going);
}

void joinAGroup(Rig& rig) {
    Caller& a = addNodeWithALine(rig, "group.name = 'former'");
    a.take("first");
    a.jobs.front() = defined("first", "group.name = 'g'", "@delay 1s");
    a.publish();
    rig.save();
    a.offer({a.jobs.front()});
}

} // namespace solocron::test
