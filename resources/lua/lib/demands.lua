-- Runs that were asked for with parameters, a time or a key. They go from lib/delayed.lua to a start, or to their
-- job's queue, in one step. Only a few are in the queue at once, since every script that looks at it reads it.
local admission = require_on_use 'lib.admission'
local budget = require 'lib.budget'
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local delayed = require 'lib.delayed'
local passes = require_on_use 'lib.passes'
local pauses = require_on_use 'lib.pauses'
local queue = require_on_use 'lib.queue'
local recovery = require_on_use 'lib.recovery'
local roster = require_on_use 'lib.roster'
local run_keys = require_on_use 'lib.run_keys'

-- Heartbeats show a node the runs that are due within SOON. Of one that is triggered later, a node must be told.
local demands = { SOON = 2000 }

local now = clock.now
local MOST_AT_ONCE, ENOUGH_QUEUED, MOST_PARTS = 128, 20, 1000

local function node_to_wait_for(job)
    for _, candidate in ipairs(roster.eligible(job)) do
        if roster.is_earlier_release(candidate.node) then return candidate.node end
    end
    if job.policy.rerun_lost then return roster.earlier_release_node() end
end

-- Why the job's demands must not go yet, or nil. A node of release 0.1 would drop a run's key and parameters when
-- it queued another attempt, which it can do for a job that it runs, and for any job with `rerun_lost`.
function demands.objection(job)
    local node = node_to_wait_for(job)
    return node and 'it waits until no node of release 0.1 could run it: upgrade or stop ' .. node.name
end

-- Whether the queue can take every part of one more firing.
function demands.has_room(job) return job.queued + MOST_PARTS <= queue.LIMIT + queue.backfill_count(job) end

-- Stores entries, and tells one node if no heartbeat would show it the first of them in time.
function demands.delay(job, entries)
    local before = delayed.look_at(job)
    delayed.add(job, entries)
    local soonest = delayed.look_at(job)
    if soonest == before or soonest > now + demands.SOON then return end
    local free = {}
    for _, candidate in ipairs(roster.eligible(job)) do
        if candidate.node.running < candidate.node.slots then table.insert(free, candidate.holder) end
    end
    if free[1] then roster.wake(free[now % #free + 1], job.name) end
end

-- For node/requeue.lua: a delayed run that Redis forgot. If its parts have started, lib/admission.lua finds that out.
function demands.put_back(job, run)
    local as_delayed = { job = job.name, cause = 'trigger', id = run.id, part = '(delayed)' }
    if delayed.find(job, run.id) or recovery.is_taken(run) or recovery.is_repeat(as_delayed) then return false end
    local demand = cjson.encode({ params = run.params, key = run.key })
    demands.delay(job, { { id = run.id, at = run.scheduled_at, demand = demand } })
    if run.key then run_keys.take_back(run) end
    return true
end

-- How many queued runs are due, and could go to the calling node.
local function count_ready(job)
    local count = 0
    for _, entry in ipairs(job.queued > 0 and queue.page(job, 1) or {}) do
        local run = entry.run
        local is_for_caller = not run.pin or run.pin == caller.name
        if run.waits and is_for_caller and not entry.gone and run.ready_at <= now then count = count + 1 end
    end
    return count
end

local function admit(job, entry, outcome)
    local run, is_whole = delayed.run_of(job, entry)
    local doubt_until = recovery.doubt_until()
    budget.spend(8 + #(entry.demand or '') / 200)
    if not is_whole then
        passes.record(job, run, 'lost', 'its parameters and key are no longer in Redis')
    elseif entry.at <= doubt_until and tonumber(entry.id) / 1000 <= doubt_until then
        passes.record(job, run, 'lost', 'Redis may have forgotten its start, and not every node reported back')
    elseif job.policy.shards or job.policy.all then
        admission.admit_parts(job, run, now)
    else
        local record, has_started = admission.admit(job, run, true)
        if has_started then table.insert(outcome, record) end
    end
end

-- For node/take.lua: starts or queues a batch of the job's due runs, and adds to `outcome` the records of those
-- that start. Gives when the next is due, unless that is far off or something else holds it back.
function demands.take(job, outcome)
    local look_at = delayed.look_at(job)
    if look_at > now then return look_at <= now + demands.SOON and look_at or nil end
    local most_queued = job.queued + ENOUGH_QUEUED - count_ready(job)
    local function has_room() return job.queued < most_queued and (job.queued == 0 or demands.has_room(job)) end
    if pauses.is_paused(job) or not has_room() or demands.objection(job) then return nil end

    local most = job.policy.overlap == 'allow' and math.min(caller.free_slots, MOST_AT_ONCE) or ENOUGH_QUEUED
    local taken, next_at = {}, math.huge
    for i, entry in ipairs(delayed.first(job, most + 1, now)) do
        if i > most or entry.at > now or caller.free_slots == 0 or budget.left <= 0 or not has_room() then
            next_at = entry.at
            break
        end
        taken[i] = entry
        admit(job, entry, outcome)
    end
    if taken[1] then delayed.remove(job, taken) end
    delayed.set_look_at(job, next_at)
    return has_room() and next_at <= now + demands.SOON and next_at or nil
end

return demands
