-- Raises alerts for the targets of [cluster], which each node lists in its record: for silent nodes, and for
-- jobs whose own targets no live node can reach.
local channels = require 'lib.channels'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local roster = require 'lib.roster'
local text = require 'lib.text'
local writes = require 'lib.writes'

local cluster_alerts = {}

local now = clock.now
local SILENT_AFTER = 10000

local targets
-- Channel → the events that it wants, as words, for the targets of the nodes that are present.
function cluster_alerts.targets()
    if targets then return targets end
    targets = {}
    for _, node in pairs(roster.all()) do
        if type(node.notify) == 'table' and not roster.is_absent(node) then
            for id, on in pairs(node.notify) do targets[channels.CLUSTER .. '/' .. id] = on end
        end
    end
    return targets
end

function cluster_alerts.have_targets() return next(cluster_alerts.targets()) ~= nil end

function cluster_alerts.is_wanted(event)
    for _, on in pairs(cluster_alerts.targets()) do
        if text.has_word(on, event) then return true end
    end
    return false
end

-- Gives the alert to each target that wants it, and says whether any does. A recovery is only for those that
-- wanted one of the events in `ended`, if that is given, or want nothing else.
function cluster_alerts.add(alert, ended)
    local is_wanted = false
    for channel, on in pairs(cluster_alerts.targets()) do
        local is_concerned = not ended or on == 'recovered'
        for event in string.gmatch(ended or '', '%S+') do is_concerned = is_concerned or text.has_word(on, event) end
        if is_concerned and text.has_word(on, alert.event) then
            channels.add(channel, cjson.encode(alert))
            is_wanted = true
        end
    end
    return is_wanted
end

-- Gives the cluster a job's alert, and notes in the job's `escalated` that it must hear of the recovery too.
function cluster_alerts.escalate(job, alert)
    alert.job, alert.overdue_after = job.name, alert.event == 'overdue' and job.policy.overdue_after or nil
    if not cluster_alerts.add(alert) then return false end
    local escalated = jobs.get(job, 'escalated') or ''
    if alert.event == 'recovered' then
        jobs.set(job, 'escalated', false)
    elseif not text.has_word(escalated, alert.event) then
        jobs.set(job, 'escalated', escalated .. alert.event .. ' ')
    end
    return true
end

local function node_alert(event, name, reason)
    return { id = meta.draw(), event = event, at = now, node = name, reason = reason }
end

local function cause_of_silence(node)
    local cause = node.state == 'dead' and 'its process died' or 'its machine, its network or its process has stalled'
    return string.format('no heartbeat for %d s; %s', math.floor((now - node.seen_at) / 1000), cause)
end

-- Raises `node_silent` for each node that has gone without a clean shutdown, and `recovered` when a process of
-- that name is heard again or the node is removed. True if it raised any.
function cluster_alerts.watch_nodes()
    if not cluster_alerts.have_targets() then return false end
    local reported = commands.read_hash(keys.silent)
    local is_listed = {}
    local function recover(name, reason)
        writes.gather('HDEL', keys.silent, name)
        cluster_alerts.add(node_alert('recovered', name, reason), 'node_silent')
    end
    for _, node in pairs(roster.all()) do
        local name = node.name
        is_listed[name] = true
        if not node.replaced and reported[name] and not roster.is_absent(node) then
            reported[name] = nil
            recover(name, 'it is heard again')
        elseif not (node.replaced or reported[name]) and node.state ~= 'stopped' and
            now - node.seen_at >= SILENT_AFTER then
            reported[name] = now
            writes.gather('HSET', keys.silent, name, now)
            cluster_alerts.add(node_alert('node_silent', name, cause_of_silence(node)))
        end
    end
    for name in pairs(reported) do
        if not is_listed[name] then recover(name, 'it was removed from the namespace') end
    end
    return channels.have_any_grown()
end

return cluster_alerts
