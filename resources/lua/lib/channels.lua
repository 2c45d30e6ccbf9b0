-- A channel is the list of one target's unsent alerts, oldest first. The sorted set `alerts` says when each
-- channel is next due. Channels are named:
--   <job>         for a job's only target, if it is a plain webhook. Nodes of release 0.1 know only these, and
--                 store here whatever they raise
--   <job>/<n>     for the nth target of any other job
--   <job>/ping    for the pings of a job with several parts
--   */<id>        for a target of [cluster]
local budget = require 'lib.budget'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local text = require 'lib.text'
local writes = require 'lib.writes'

local channels = { CLUSTER = '*' }

local MOST_FOR_JOB, MOST_FOR_CLUSTER = 20, 1000

-- Channel → how many alerts this script has removed, whether it has added any, and when it has made it due.
local removed, has_grown, due_at = {}, {}, {}

-- The job's name or channels.CLUSTER; and the rest of the channel's name, or ''.
function channels.owner(channel) return string.match(channel, '^([^/]*)/?(.*)$') end

function channels.for_pings(job) return job.name .. '/ping' end

-- A policy that release 0.1 stored lacks the events that have since joined the default, which always had `missed`.
local function events_of_only_target(job)
    local on = job.policy.notify
    if on.stuck or not on.missed then return on end
    local written = (text.decode_object(jobs.get(job, 'definition')) or {}).notify
    if type(written) ~= 'table' or written.on or written[1] then return on end
    local all = { stuck = true, unserved = true }
    for event in pairs(on) do all[event] = true end
    return all
end

-- { channel, on } for each of the job's targets. `on` is the set of events that it wants.
function channels.targets_of(job)
    local policy, targets = job.policy, {}
    if policy.targets then
        for place, on in ipairs(policy.targets) do targets[place] = { channel = job.name .. '/' .. place, on = on } end
    elseif policy.notify then
        targets[1] = { channel = job.name, on = events_of_only_target(job) }
    end
    return targets
end

function channels.add(channel, json)
    local key, most = keys.unsent(channel), channels.owner(channel) == channels.CLUSTER and MOST_FOR_CLUSTER
    has_grown[channel] = true
    writes.add('RPUSH', key, json)
    writes.add('LTRIM', key, -(most or MOST_FOR_JOB), '-1')
    writes.add('ZADD', keys.alerts, 'NX', clock.now, channel)
end

-- Once this script has added to a channel, it cannot tell what is in it, and must not read or remove.
function channels.has_grown(channel) return has_grown[channel] end

function channels.have_any_grown() return next(has_grown) ~= nil end

function channels.oldest(channel) return commands.call('LINDEX', keys.unsent(channel), removed[channel] or 0) end

function channels.make_due(channel, at)
    due_at[channel] = at
    writes.add('ZADD', keys.alerts, at, channel)
end

-- Nil unless this script has changed it.
function channels.due_at(channel) return due_at[channel] end

local function close(channel)
    due_at[channel] = math.huge
    writes.add('ZREM', keys.alerts, channel)
end

function channels.remove_oldest(channel)
    removed[channel] = (removed[channel] or 0) + 1
    writes.add('LPOP', keys.unsent(channel))
    if channels.oldest(channel) then channels.make_due(channel, clock.now) else close(channel) end
end

-- The channel's alerts, as tables.
function channels.read_all(channel)
    local all, place = {}, removed[channel] or 0
    while true do
        local json = commands.call('LINDEX', keys.unsent(channel), place)
        budget.spend(0.5)
        if not json then return all end
        all[#all + 1], place = text.decode_object(json), place + 1
    end
end

function channels.clear(channel)
    removed[channel] = MOST_FOR_CLUSTER
    writes.add('UNLINK', keys.unsent(channel))
    writes.add('HDEL', keys.undelivered, channel)
    close(channel)
end

-- For a job that is deleted. node/alert.lua clears any unsent pings, and channels of earlier definitions.
function channels.delete_all(job)
    writes.add('UNLINK', keys.pings(job.name))
    local names = { job.name }
    for place in ipairs(job.policy.targets or {}) do names[place + 1] = job.name .. '/' .. place end
    for _, channel in ipairs(names) do
        writes.add('UNLINK', keys.unsent(channel))
        writes.gather('ZREM', keys.alerts, channel)
        writes.gather('HDEL', keys.undelivered, channel)
    end
end

return channels
