-- Hears how a node's alerts went, and hands it the oldest of each due channel whose target it knows. A channel
-- that no live node can serve is put off, or its alerts go to the cluster's targets.
--
-- Arguments: those of node_request; how many due channels to skip; how many reports follow; rows of: channel,
--   alert, result, how long to wait or 0, the target's label and address, error; then rows as for pings.note.
--   A result is 'delivered', 'failed', 'refused' (for good) or 'untried'.
-- Outcome: { what to skip in a call that should follow at once, or -1; rows of { channel, alert, digest } }.
--   An alert that nobody reports on is handed out again, and one that is a day old is given up.
-- Writes: the channels, and when they are next due; `undelivered`; a job's `escalated`; tallies for pings.
local arguments = require 'lib.arguments'
local budget = require 'lib.budget'
local caller = require 'lib.caller'
local channels = require 'lib.channels'
local clock = require 'lib.clock'
local cluster_alerts = require_on_use 'lib.cluster_alerts'
local commands = require 'lib.commands'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local node_request = require 'lib.node_request'
local pings = require_on_use 'lib.pings'
local rerouting = require_on_use 'lib.rerouting'
local roster = require 'lib.roster'
local steps = require 'lib.steps'
local text = require 'lib.text'
local undelivered = require 'lib.undelivered'

local call, now = commands.call, clock.now
local SENDING_TIME, LEAST_DELAY, MOST_DELAY, PING_LIFETIME, PAGE = 30000, 1000, 600000, 300000, 100
-- How long a node that has gone may only be restarting, and the longest rest between two looks for a sender.
local TIME_TO_RESTART, LONGEST_REST = 10000, 15000

local function decode(json) return text.decode_object(json) or {} end

local function age_of(alert) return now - (tonumber(alert.at) or 0) end

local function is_for_pings(job, channel) return channel == channels.for_pings(job) end

local function settle(job, channel, json, result, wait, target, address, reason)
    if channels.oldest(channel) ~= json then return end
    if result == 'untried' then return channels.make_due(channel, now + tonumber(wait)) end
    if is_for_pings(job, channel) then return channels.remove_oldest(channel) end
    local alert = decode(json)
    if result == 'delivered' then
        undelivered.clear(channel, address)
    else
        undelivered.note(channel, {
            event = alert.event, error = reason, ended = result == 'refused', digest = job.digest or nil,
            target = target, address = address,
        })
    end
    if result ~= 'failed' then return channels.remove_oldest(channel) end
    -- Waiting as long again as it has been tried doubles the delay.
    local delay = wait ~= '0' and tonumber(wait) or math.min(age_of(alert), MOST_DELAY)
    channels.make_due(channel, now + math.max(LEAST_DELAY, delay))
end

local function knows_target(node, job, channel)
    if job.name == channels.CLUSTER then
        return type(node.notify) == 'table' and node.notify[select(2, channels.owner(channel))] ~= nil
    end
    local entry = call('HGET', keys.table(node.name), job.name)
    budget.spend(0.2)
    return entry == job.digest or entry == '!' .. job.digest
end

-- A node that has signed off would exit with the alert, which would then wait for its time to run out.
local function may_caller_send(job, channel)
    local node = roster.find(caller.holder)
    return node and roster.is_active(node) and knows_target(node, job, channel)
end

local function is_present(node) return not (node.replaced or roster.is_absent(node)) end

local function may_be_restarting(node) return now - node.seen_at < TIME_TO_RESTART end

local function has_sender(job, channel, counts)
    for _, node in pairs(roster.all()) do
        if counts(node) and knows_target(node, job, channel) then return true end
    end
    return false
end

local function is_current(job, channel)
    for _, target in ipairs(channels.targets_of(job)) do
        if target.channel == channel then return true end
    end
    return job.name == channels.CLUSTER or is_for_pings(job, channel)
end

local function give_up(job, channel, alert)
    if not is_for_pings(job, channel) then
        undelivered.note(channel, { event = alert.event, ended = true, digest = job.digest or nil })
    end
    channels.remove_oldest(channel)
end

-- A job that was removed may come back while it is parked. After that, nobody waits for its alerts.
local function do_without_sender(job, channel, alert)
    if is_for_pings(job, channel) or jobs.is_gone(job) then return channels.clear(channel) end
    if has_sender(job, channel, may_be_restarting) then return channels.make_due(channel, now + LEAST_DELAY) end
    if job.name == channels.CLUSTER then
        if cluster_alerts.have_targets() then return rerouting.follow_cluster(channel) end
    elseif not job.retired then
        if cluster_alerts.have_targets() and rerouting.escalate(job) then return end
        undelivered.note(channel, { event = alert.event, error = 'no live node has the job', digest = job.digest })
    end
    channels.make_due(channel, now + math.max(LEAST_DELAY, math.min(math.floor(age_of(alert) / 4), LONGEST_REST)))
end

local function serve(job, channel, handed)
    local json = channels.oldest(channel)
    local alert = decode(json)
    if not json or not (job.digest or job.name == channels.CLUSTER) then return channels.clear(channel) end
    if not is_current(job, channel) then return rerouting.follow_definition(job, channel) end
    if age_of(alert) > (is_for_pings(job, channel) and PING_LIFETIME or clock.DAY) then
        give_up(job, channel, alert)
    elseif may_caller_send(job, channel) then
        channels.make_due(channel, now + SENDING_TIME)
        table.insert(handed, { channel, json, job.digest or '' })
    elseif not has_sender(job, channel, is_present) then
        do_without_sender(job, channel, alert)
    end
end

local function for_channel(channel, step, ...)
    budget.spend(4)
    return steps.for_job((channels.owner(channel)), step, channel, ...)
end

local function is_due(channel) return (channels.due_at(channel) or now) <= now end

return node_request.run(function()
    local skip, handed, reported = arguments.number(), {}, {}
    for row = 1, arguments.number() do
        reported[row] = arguments.text()
        for_channel(reported[row], settle, arguments.take(6))
    end
    while arguments.has_more() do
        local name, firing, parts, part, outcome = arguments.take(5)
        steps.for_job(name, pings.note, firing, tonumber(parts), part, outcome)
    end
    local function offer(channel)
        if is_due(channel) and not channels.has_grown(channel) then for_channel(channel, serve, handed) end
    end
    for _, channel in ipairs(reported) do
        if channels.due_at(channel) then offer(channel) end
    end
    local page = call('ZRANGEBYSCORE', keys.alerts, '-inf', now, 'LIMIT', skip, PAGE)
    local has_more = #page == PAGE
    for _, channel in ipairs(page) do
        if budget.left <= 0 then return { skip, handed } end
        offer(channel)
        -- Channels that are left for other nodes must not hide those behind them.
        if not channels.due_at(channel) then skip = skip + 1 end
    end
    return { has_more and skip or channels.have_any_grown() and 0 or -1, handed }
end)
