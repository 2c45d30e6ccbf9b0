-- Puts back a batch of what a node remembers and Redis may have forgotten. Definitions and cursors go through
-- node/offer.lua, leases through node/renew.lua, and queued runs, last of all, through node/requeue.lua.
--
-- Arguments: those of node_request; then rows of three:
--   'pause', job, pause       the later change wins
--   'held', job, record       a run from the queue that is still this node's must not be queued
--   'taken', job, record      nor must one that has ended
--   'ended', '', run id       a run that Redis shows as this node's has ended, and must not keep its lease
--   'unstarted', '', run id   such a run was claimed by an application's earlier node, which died before starting it
--   'drained', '', ''         this node was drained
--   'done', '', time          the node has put back all but queued runs. It knows better than any memory of
--                             the queues from before this time
-- Outcome: {}.
-- Writes: pauses; the queue and the set `taken`; running and `lost` records; `drained`; `expected` and `meta`.
local arguments = require 'lib.arguments'
local caller = require 'lib.caller'
local commands = require 'lib.commands'
local delayed = require_on_use 'lib.delayed'
local endings = require 'lib.endings'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local node_request = require 'lib.node_request'
local passes = require 'lib.passes'
local pauses = require 'lib.pauses'
local queue = require 'lib.queue'
local recovery = require 'lib.recovery'
local roster = require 'lib.roster'
local running = require 'lib.running'
local steps = require 'lib.steps'
local text = require 'lib.text'
local writes = require 'lib.writes'

local restorers = {}
-- The runs that have left the queue and need a record.
local unrecorded = {}

function restorers.pause(name, json)
    local stored, remembered = text.decode_object(commands.call('HGET', keys.pauses, name)), text.decode_object(json)
    if remembered and (not stored or (stored.changed_at or 0) < (remembered.changed_at or 0)) then
        pauses.save(name, remembered)
    end
end

-- Run id or identity → entry.
local function index_queue(job)
    local index = {}
    for number = 1, job.queued > 0 and queue.page_count(job) or 0 do
        for _, entry in ipairs(queue.page(job, number)) do
            index[entry.run.id], index[recovery.identity(entry.run)] = entry, entry
        end
    end
    return index
end

-- Removes the run from where it waits, and gives it as it was there; or nothing.
local function withdraw(job, run, entry)
    if entry and not entry.gone then
        queue.remove(job, entry)
        return entry.run
    end
    -- The parts of a delayed firing are left to lib/admission.lua, which knows each as a repeat.
    local waiting = run.waits and not run.part and delayed.find(job, run.id)
    if not waiting then return nil end
    delayed.remove(job, { waiting })
    return (delayed.run_of(job, waiting))
end

local function keep_out_of_queue(job, json, is_held)
    local run = cjson.decode(json)
    job.queue_index = job.queue_index or index_queue(job)
    -- Whatever its token: an operator or a guard may have drawn a later number between the loss and the new epoch.
    recovery.note_taken(run)
    local entry = job.queue_index[run.id] or job.queue_index[recovery.identity(run)]
    local withdrawn = withdraw(job, run, entry)
    if not withdrawn then return end
    if is_held then
        roster.watch_caller()
        running.add(caller.holder, run, json)
    else
        table.insert(unrecorded, withdrawn)
    end
end

function restorers.held(name, json) steps.for_job(name, keep_out_of_queue, json, true) end

function restorers.taken(name, json) steps.for_job(name, keep_out_of_queue, json, false) end

function restorers.ended(_, id)
    local run = running.find(caller.holder, id)
    if run then endings.lose(caller.holder, run, 'it ended, and Redis forgot how', false) end
end

function restorers.unstarted(_, id)
    local run = running.find(caller.holder, id)
    if run then endings.lose(caller.holder, run, 'its node died before starting it', true) end
end

function restorers.drained() writes.add('SADD', keys.drained, caller.name) end

function restorers.done(_, known_from)
    local expected = commands.read_hash(keys.expected)
    expected[caller.holder] = recovery.REPORTED
    writes.add('HSET', keys.expected, caller.holder, recovery.REPORTED)
    meta.set('queues_known_from', math.max(meta.number('queues_known_from'), tonumber(known_from)))
    recovery.review(expected)
    if not recovery.holds_claims() then roster.wake_all() end
end

return node_request.run(function()
    while arguments.has_more() do
        local kind, name, value = arguments.take(3)
        restorers[kind](name, value)
    end
    -- Steps of their own, so that a run leaves the queue even if its record cannot be stored.
    for _, run in ipairs(unrecorded) do
        local reason = 'it ran on ' .. caller.name .. ', and Redis forgot how it ended'
        steps.for_job(run.job, passes.record, run, 'lost', reason)
    end
    return {}
end)
