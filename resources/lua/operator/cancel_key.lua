-- Drops the delayed or queued runs that have a key, and orders the holders of running ones to cancel them.
--
-- Arguments: those of operator_request, where an application has no name; job; key.
-- Outcome: { how many were dropped, running record... }. Refused as UNKNOWN if there is no such job.
-- Writes: delayed runs, the queue and `cancelled` records; orders to cancel; an event, unless an application asks.
local arguments = require 'lib.arguments'
local delayed = require 'lib.delayed'
local feeds = require 'lib.feeds'
local jobs = require 'lib.jobs'
local operator_request = require 'lib.operator_request'
local queue = require_on_use 'lib.queue'
local roster = require_on_use 'lib.roster'
local run_keys = require 'lib.run_keys'
local running = require_on_use 'lib.running'

return operator_request.run(function(by)
    local job, key = jobs.load_known(arguments.text()), arguments.text()
    local reason, reply = 'cancelled by ' .. (by ~= '' and by or 'an application'), { 0 }
    local found = run_keys.holders(job, key)
    for _, each in ipairs(found) do
        if each.holder then
            running.order_cancel(each.holder, each.run.id, reason)
            feeds.job_changed(job.name)
            table.insert(reply, each.json)
        elseif each.entry then
            reply[1] = reply[1] + delayed.cancel(job, { each.entry }, reason)
        else
            queue.drop(job, each, 'cancelled', reason)
            roster.broadcast('cancels_version')
            reply[1] = reply[1] + 1
        end
    end
    if found[1] and by ~= '' then feeds.event('cancel', job.name, by, 'key ' .. key) end
    return reply
end)
