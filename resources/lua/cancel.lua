-- Drops a batch of queued runs and, once none is left, tells the holders of running ones to cancel.
-- ARGV: those of as_operator, then: job or '*', run id or '', '1' in the first call of a series.
-- Reply: { 1 if there is more to do, how many were dropped, running record... }.
return as_operator(function(by)
    local name, id, is_first = arg(), optional_arg(), arg() == '1'
    local _, refusal = jobs.require(name)
    if refusal and name ~= '*' then return refusal end
    write_even_if_full()
    local reply, reason = { 0, 0 }, 'cancelled by ' .. by

    local function drop_queued(job)
        for first = 0, job.queued - 1, QUEUE_WINDOW do
            for _, entry in ipairs(queue.page(job, id and first or 0)) do
                if not id and not has_budget() then return end
                if not id or entry.run.id == id then
                    queue.drop(job, entry, 'cancelled', reason)
                    reply[2] = reply[2] + 1
                end
            end
        end
    end
    for _, waiting in ipairs(name == '*' and call('ZRANGE', keys.waiting, 0, 1500) or { name }) do
        if has_budget() then drop_queued(jobs.load(waiting)) end
    end

    if not id and not has_budget() then
        reply[1] = 1
    else
        for holder, node in pairs(roster.all()) do
            for _, run in ipairs(node.swept and {} or endings.running(holder)) do
                if (name == '*' or run.job == name) and (not id or run.id == id) then
                    firings.order_cancel(holder, run.id, reason)
                    announce(run.job)
                    table.insert(reply, encode(run))
                end
            end
        end
    end
    if id and #reply == 2 and reply[2] == 0 then
        return refuse('UNKNOWN', name .. ' has no running or queued run ' .. id)
    end
    if is_first and (reply[2] > 0 or #reply > 2) then event('cancel', name, by, id and 'run ' .. id) end
    return reply
end)
