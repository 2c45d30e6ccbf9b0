-- Drops a batch of queued runs and, once none is left, orders the holders of running ones to cancel them.
-- A job's delayed runs go too, but '*' spares those that are not yet due.
--
-- Arguments: those of operator_request; job or '*'; run id, or '' for all; '1' in the first call of a series.
-- Outcome: { 1 if there is more to do, how many were dropped, running record... }. Refused as UNKNOWN if there
--   is no such job or run.
-- Writes: the queue and `cancelled` records; orders to cancel; an event.
local arguments = require 'lib.arguments'
local budget = require 'lib.budget'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local delayed = require_on_use 'lib.delayed'
local feeds = require 'lib.feeds'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local operator_request = require 'lib.operator_request'
local queue = require 'lib.queue'
local request = require 'lib.request'
local roster = require 'lib.roster'
local running = require 'lib.running'

local ALL, MOST_JOBS, MOST_DUE = '*', 1500, 200

-- A run that waits for a lock gets a new id at each try, and still answers to its first.
local function answers_to(run, id) return run.id == id or run.firing == id and not run.attempt and not run.part end

-- Gives how many it dropped. The search for one run does not stop at the budget.
local function drop_queued(job, id, reason)
    local dropped = 0
    for number = 1, queue.page_count(job) do
        for _, entry in ipairs(queue.page(job, number)) do
            if not id and budget.left <= 0 then return dropped end
            if not id or answers_to(entry.run, id) then
                queue.drop(job, entry, 'cancelled', reason)
                dropped = dropped + 1
            end
        end
    end
    return dropped
end

local function drop_due(job, reason)
    local due = {}
    for _, entry in ipairs(delayed.first(job, MOST_DUE, clock.now)) do
        if entry.at <= clock.now then table.insert(due, entry) end
    end
    if #due == MOST_DUE then budget.spend(budget.left) end
    if not due[1] then delayed.set_look_at(job, (delayed.first(job, 1, 0)[1] or { at = math.huge }).at) end
    return delayed.cancel(job, due, reason)
end

local function drop_delayed(name, id, reason)
    if name ~= ALL then
        local job = jobs.load(name)
        return id and delayed.cancel(job, { delayed.find(job, id) }, reason) or delayed.cancel_all(job, reason)
    end
    local dropped = 0
    local names = id and {} or commands.call('ZRANGEBYSCORE', keys.delays, 0, clock.now, 'LIMIT', 0, MOST_JOBS)
    for _, each in ipairs(names) do
        if budget.left > 0 then dropped = dropped + drop_due(jobs.load(each), reason) end
        budget.spend(1)
    end
    return dropped
end

local function order_cancels(name, id, reason, reply)
    for holder, node in pairs(roster.all()) do
        for _, run in ipairs(node.swept and {} or running.of_holder(holder)) do
            if (name == ALL or run.job == name) and (not id or answers_to(run, id)) then
                running.order_cancel(holder, run.id, reason)
                feeds.job_changed(run.job)
                table.insert(reply, cjson.encode(run))
            end
        end
    end
end

return operator_request.run(function(by)
    local name, id, is_first = arguments.text(), arguments.optional(), arguments.flag()
    local names = name == ALL and commands.call('ZRANGE', keys.waiting, 0, MOST_JOBS) or { jobs.load_known(name).name }
    local reason = 'cancelled by ' .. by
    local dropped = drop_delayed(name, id, reason)

    for _, each in ipairs(names) do
        if budget.left > 0 then dropped = dropped + drop_queued(jobs.load(each), id, reason) end
    end
    local has_more = not id and budget.left <= 0
    local reply = { has_more and 1 or 0, dropped }
    if not has_more then order_cancels(name, id, reason, reply) end
    local has_found_any = dropped > 0 or #reply > 2
    if id and not has_found_any then request.refuse('UNKNOWN', name .. ' has no running or queued run ' .. id) end

    -- The nodes read the queues again, so that they do not put a cancelled run back after a loss of data.
    if dropped > 0 then roster.broadcast('cancels_version') end
    if is_first and has_found_any then feeds.event('cancel', name, by, id and 'run ' .. id) end
    return reply
end)
