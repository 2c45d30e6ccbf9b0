#include "ui/models/summary/chain.h"

#include "ui/models/summary/job_index.h"
#include "ui/models/tables/jobs_model.h"

namespace solocron::ui {
namespace {

using JobNames = JobIndex::Names;

QStringList sortedNames(const JobNames& names) {
    QStringList list = names.values();
    list.sort();
    return list;
}

QStringList leadersOf(const QString& name, const JobsModel& jobs) {
    const client::JobStatus* job = jobs.find(name);
    return job != nullptr ? job->definition->after : QStringList();
}

/// Nearest first, and one more than a chain may have if there are more.
QStringList connectedJobs(const QString& job, const JobsModel& jobs, const JobIndex& index) {
    QStringList found{job};
    JobNames met{job};
    for (qsizetype next = 0; next < found.size() && found.size() <= Chain::mostJobs; ++next) {
        for (const QString& other :
             leadersOf(found[next], jobs) + sortedNames(index.followersOf(found[next]))) {
            if (!met.contains(other)) {
                met.insert(other);
                found.append(other);
            }
        }
    }
    return found;
}

/// Follows each branch to its end before it begins the next, which keeps few lanes open. Nodes with
/// different files can make a cycle, which is cut anywhere.
QStringList inRunningOrder(const JobNames& members, const JobsModel& jobs, const JobIndex& index) {
    JobNames left = members;
    const auto isReady = [&](const QString& job) {
        return left.contains(job) && std::ranges::none_of(leadersOf(job, jobs), [&](const QString& leader) {
                   return left.contains(leader);
               });
    };
    const auto readyAmong = [&](const JobNames& names) {
        QStringList ready = sortedNames(names);
        ready.removeIf(std::not_fn(isReady));
        std::ranges::reverse(ready);
        return ready;
    };
    QStringList order;
    for (QStringList ready = readyAmong(members); !left.isEmpty();) {
        const QString job = ready.isEmpty() ? sortedNames(left).first() : ready.takeLast();
        left.remove(job);
        order.append(job);
        ready += readyAmong(index.followersOf(job));
    }
    return order;
}

/// Each lane holds the jobs that it has yet to reach, and is free once it holds none.
void placeInLanes(ChainLink& link, const JobNames& followers, std::vector<JobNames>& lanes) {
    std::optional<int> own;
    for (int lane = 0; lane < std::ssize(lanes); ++lane) {
        if (lanes[lane].remove(link.job)) {
            link.incoming.push_back(lane);
            own = !own && lanes[lane].isEmpty() ? lane : own;
        }
        if (!lanes[lane].isEmpty()) {
            link.passing.push_back(lane);
            link.outgoing = lanes[lane] == followers ? lane : link.outgoing;
        }
    }
    link.lane = own.value_or(int(std::ranges::find_if(lanes, &JobNames::isEmpty) - lanes.begin()));
    lanes.resize(std::max(lanes.size(), size_t(link.lane) + 1));
    if (link.outgoing < 0 && !followers.isEmpty()) {
        link.outgoing = link.lane;
        lanes[link.lane] = followers;
    }
}

} // namespace

Chain chainOf(const QString& job, const JobsModel& jobs, const JobIndex& index) {
    const QStringList connected = connectedJobs(job, jobs, index);
    Chain chain{.isCut = connected.size() > Chain::mostJobs};
    JobNames left(connected.begin(),
                  connected.begin() + std::min<qsizetype>(connected.size(), Chain::mostJobs));
    std::vector<JobNames> lanes;
    for (const QString& name : inRunningOrder(left, jobs, index)) {
        left.remove(name);
        ChainLink link{name, leadersOf(name, jobs)};
        placeInLanes(link, index.followersOf(name) & left, lanes);
        chain.links.push_back(std::move(link));
    }
    chain.lanes = int(lanes.size());
    return chain;
}

} // namespace solocron::ui
