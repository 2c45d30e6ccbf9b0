-- Puts back a batch of what a node remembers and Redis may have forgotten. Safe to repeat.
-- ARGV: those of as_node, then rows of three:
--   'pause', job, JSON     the later change wins
--   'held', job, record    a queued run that is still this node's leaves the queue again
--   'taken', job, run id   a queued run that has started must not start again
--   'ended', job, run id   a run that has ended must not keep its lease
--   'drained', '', ''      this node was drained
--   'done', '', ''         the node has put back everything, cursors and leases too
local restorers = {}

function restorers.pause(name, json)
    local stored, remembered = decode_object(call('HGET', keys.pauses, name)), decode_object(json)
    if remembered and (not stored or (stored.changed_at or 0) < (remembered.changed_at or 0)) then
        jobs.save_pause(name, json)
    end
end

local function queued_entry(job, id)
    if not job.by_id then
        job.by_id = {}
        for first = 0, job.queued - 1, QUEUE_WINDOW do
            for _, entry in ipairs(queue.page(job, first)) do job.by_id[entry.run.id] = entry end
        end
    end
    local entry = job.by_id[id]
    return entry and not entry.gone and entry
end

function restorers.held(name, json)
    local job = jobs.load(name)
    local entry = queued_entry(job, decode(json).id)
    if entry then
        queue.remove(job, entry)
        call('HSET', keys.running(me.holder), entry.run.id, json)
    end
end

function restorers.taken(name, id)
    local job = jobs.load(name)
    local entry = queued_entry(job, id)
    if entry then queue.drop(job, entry, 'lost', 'it ran on ' .. me.name .. ', and Redis forgot how it ended') end
end

function restorers.ended(_, id)
    local run = decode_object(call('HGET', me.running, id))
    if run then endings.lose(me.holder, run, 'it ended, and Redis forgot how', true) end
end

function restorers.drained() call('SADD', keys.drained, me.name) end

function restorers.done()
    call('HSET', keys.expected, me.holder, 1)
    roster.review_recovery()
    if not recovering() then roster.wake_all() end
end

return as_node(function()
    write_even_if_full()
    while more_args() do contained(restorers[arg()], arg(), arg()) end
    return {}
end)
