-- Deletes a job that no live node can run, with its records: its output a batch at a time, and
-- then the rest.
-- ARGV: those of as_operator, then: job. Reply: { 1 if there is more to do }.
local function refuse_if_in_use(job)
    for holder, node in pairs(roster.all()) do
        if roster.is_live(node) and call('HEXISTS', keys.table(node.name), job.name) == 1 then
            return refuse('OTHER', job.name .. ' is in the job files of ' .. node.name .. ': remove it there first')
        end
        for _, run in ipairs(node.swept and {} or endings.running(holder)) do
            if run.job == job.name and leases.is_held_by(run, holder) then
                return refuse('OTHER', job.name .. ' is still running on ' .. node.name)
            end
        end
    end
end

return as_operator(function(by)
    local job, refusal = jobs.require(arg())
    refusal = refusal or refuse_if_in_use(job)
    if refusal then return refusal end
    write_even_if_full()
    local name = job.name
    for _, list in ipairs({ output_lists(name) }) do
        if not outputs.trim_list(list, 0) then return { 1 } end
    end
    call('UNLINK', job.key, keys.queue(name), keys.runs(name), keys.problems(name), keys.alerts_of(name))
    -- The jobs after it would still follow it if it came back.
    if job.followers then call('HSET', job.key, 'followers', job.followers) end
    for _, key in ipairs({ keys.cursors, keys.redefined, keys.waiting, keys.alerts, keys.overdue }) do
        call('ZREM', key, name)
    end
    for holder, node in pairs(roster.all()) do
        -- A silent node that comes back then sees that its table is not as it left it.
        if not node.replaced and call('HDEL', keys.table(node.name), name) == 1 then
            node.table = '~' .. holder
            roster.save(holder, node)
        end
        call('HDEL', keys.last(node.name), name)
    end
    call('SREM', keys.jobs, name)
    if call('HDEL', keys.pauses, name) == 1 then set_meta('pauses_version', draw()) end
    announce(name)
    event('forget', name, by)
    return { 0 }
end)
