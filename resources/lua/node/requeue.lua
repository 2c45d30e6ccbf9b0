-- Puts back a batch of the queued runs that a node remembers from before a loss of data. It comes after the
-- wait for all nodes, when those that reported back have named the runs that they took from the queues.
--
-- Arguments: those of node_request; then rows of: job, queued record, when the node last saw it queued.
-- Outcomes, for each row that there was time for:
--   'queued'       it is back, with its id. node/take.lua records it as lost if it is in doubt
--   'lost'         a node of release 0.1 may have started it, and those do not say so. It has a record
--   'known'        Redis did not forget it, it has been put back or started, or another node saw it leave the
--                  queue; or its job is gone
--   { 'broken' }   odd data is stored under the job's keys
--   There are no rows while recovery holds claims.
-- Writes: the queue, delayed runs, keys and the set `taken`; `lost` records and their alerts.
local arguments = require 'lib.arguments'
local budget = require 'lib.budget'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local demands = require_on_use 'lib.demands'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local node_request = require 'lib.node_request'
local passes = require 'lib.passes'
local queue = require 'lib.queue'
local recovery = require 'lib.recovery'
local run_keys = require_on_use 'lib.run_keys'
local steps = require 'lib.steps'

local function has_earlier_release_reported()
    for _, report in ipairs(commands.call('HVALS', keys.expected)) do
        if report ~= recovery.PENDING and report ~= recovery.REPORTED then return true end
    end
    return false
end

local function requeue(job, json, seen_at, is_safe)
    local run = cjson.decode(json)
    local is_fresh = meta.number('queues_known_from') <= seen_at and recovery.repeatable_until() > 0
    if not job.digest or jobs.is_gone(job) or not is_fresh then return 'known' end
    if not recovery.was_forgotten(run.id) then return 'known' end
    if run.delayed and (is_safe or run.ready_at > clock.now) then
        return demands.put_back(job, run) and 'queued' or 'known'
    end
    if recovery.is_repeat(run) then return 'known' end
    if not is_safe then
        passes.record(job, run, 'lost', 'Redis may have forgotten its start, and an older node cannot say')
        return 'lost'
    end
    if run.key then run_keys.take_back(run) end
    queue.add(job, run, run.ready_at <= clock.now)
    return 'queued'
end

return node_request.run(function()
    local outcomes = {}
    if recovery.holds_claims() then return outcomes end
    local is_safe = not has_earlier_release_reported()
    while arguments.has_more() and budget.left > 0 do
        local name, json, seen_at = arguments.take(3)
        table.insert(outcomes, steps.for_job(name, requeue, json, tonumber(seen_at), is_safe))
    end
    return outcomes
end)
