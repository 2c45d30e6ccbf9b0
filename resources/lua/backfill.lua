-- Queues a batch of past firings.
-- ARGV: those of as_operator, then: job, how many firings remain with this batch, what to write in
--       `events` or '', then the firings.
-- Reply: { how many firings were queued, record... }.
return as_operator(function(by)
    write_unless_full()
    local job, refusal = jobs.require(arg())
    local remaining, detail = tonumber(arg()), optional_arg()
    refusal = refusal or firings.refuse_if_unserved(job)
    if refusal then return refusal end
    local runs = remaining * (job.policy.all and #roster.eligible(job) or job.policy.shards or 1)
    if job.queued + runs > QUEUE_LIMIT then
        return refuse('OTHER', string.format('that is %d runs, and the queue of %s has room for %d of its %d',
            runs, job.name, QUEUE_LIMIT - job.queued, QUEUE_LIMIT))
    end
    if detail then event('backfill', job.name, by, detail) end
    local reply = { 0 }
    while more_args() and has_budget() do
        local firing = { job = job.name, cause = 'backfill', scheduled_at = tonumber(arg()) }
        for _, run in ipairs(firings.parts(job, firing, now)) do
            table.insert(reply, queue.add(job, run, reply[1] == 0))
            spend(2)
        end
        reply[1] = reply[1] + 1
    end
    return reply
end)
