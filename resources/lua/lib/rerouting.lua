-- Finds another way for alerts that cannot reach the target that they were raised for.
local channels = require 'lib.channels'
local cluster_alerts = require 'lib.cluster_alerts'

local rerouting = {}

-- For a channel that the job's definition does not have. What was raised for a job's only target, or by
-- release 0.1, is for all that want it. Any other target is gone, and the rest have their own copies.
function rerouting.follow_definition(job, channel)
    local targets, place = channels.targets_of(job), select(2, channels.owner(channel))
    local unsent = (place == '' or place == '1') and channels.read_all(channel) or {}
    channels.clear(channel)
    for _, alert in ipairs(unsent) do
        for _, target in ipairs(targets) do
            if target.on[alert.event] then channels.add(target.channel, cjson.encode(alert)) end
        end
    end
end

-- For a channel of a [cluster] target that no node has any more.
function rerouting.follow_cluster(channel)
    local unsent = channels.read_all(channel)
    channels.clear(channel)
    for _, alert in ipairs(unsent) do cluster_alerts.add(alert) end
end

-- Moves the job's alerts that the cluster's targets want to them, each once and in order. False if there are none.
function rerouting.escalate(job)
    local by_id, ids = {}, {}
    for _, target in ipairs(channels.targets_of(job)) do
        if channels.has_grown(target.channel) then return true end
    end
    for _, target in ipairs(channels.targets_of(job)) do
        local kept, has_moved = {}, false
        for _, alert in ipairs(channels.read_all(target.channel)) do
            if cluster_alerts.is_wanted(alert.event) then
                if not by_id[alert.id] then table.insert(ids, alert.id) end
                by_id[alert.id], has_moved = alert, true
            else
                table.insert(kept, alert)
            end
        end
        if has_moved then
            channels.clear(target.channel)
            for _, alert in ipairs(kept) do channels.add(target.channel, cjson.encode(alert)) end
        end
    end
    table.sort(ids)
    for _, id in ipairs(ids) do cluster_alerts.escalate(job, by_id[id]) end
    return #ids > 0
end

return rerouting
