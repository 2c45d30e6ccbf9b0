-- Changes a batch of a node's job table, and retires the jobs that no node has any longer.
-- ARGV: those of as_node; the table's fingerprint if this is the last batch, else ''; then rows of:
--       job, its entry or '' to drop it.
-- Reply: how many rows were done.
local function anyone_has(name)
    local asked = {}
    for _, node in pairs(roster.all()) do
        local key = keys.table(node.name)
        if not asked[key] and call('HEXISTS', key, name) == 1 then return true end
        asked[key] = true
        spend(0.25)
    end
    return false
end

local function drop(name)
    call('HDEL', keys.table(me.name), name)
    call('HDEL', keys.last(me.name), name)
    local job = jobs.load(name)
    if not job.digest or anyone_has(name) then return end
    call('HSET', job.key, 'retired', now)
    call('ZREM', keys.overdue, name)
    jobs.set_cursor(job, 'never')
    if job.queued > 0 then
        local first = queue.front(job)[1]
        call('UNLINK', keys.queue(name))
        first.run.count = job.queued > 1 and job.queued or nil
        queue.drop(job, first, 'cancelled', 'the job was retired')
    end
end

return as_node(function()
    local node, fingerprint, done = roster.all()[me.holder], optional_arg(), 0
    if not node or node.replaced then return refuse('OTHER', 'another node has taken the name ' .. me.name) end
    write_even_if_full()
    while more_args() and has_budget() do
        local name, entry = arg(), optional_arg()
        if entry then gather('HSET', keys.table(me.name), name, entry) else contained(drop, name) end
        announce(name)
        done = done + 1
    end
    -- Nobody shares the fingerprint of a table that is still changing.
    node.table = not more_args() and fingerprint or '~' .. me.holder
    roster.save(me.holder, node)
    if node.table == fingerprint then roster.changed() end
    return { done }
end)
