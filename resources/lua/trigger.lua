-- Makes a firing of a job now.
-- ARGV: those of as_operator, then: job, '1' to ignore a pause. Reply: a record for each part.
return as_operator(function(by)
    write_unless_full()
    local job, refusal = jobs.require(arg())
    local forced = arg() == '1'
    refusal = refusal or firings.refuse_if_unserved(job)
    if refusal then return refusal end
    if jobs.is_paused(job) and not forced then
        return refuse('OTHER', job.name .. ' is paused: resume it, or force the trigger')
    end
    event('trigger', job.name, by, forced and jobs.is_paused(job) and 'forced while paused' or nil)
    return firings.admit_all(job, { job = job.name, cause = 'trigger', scheduled_at = now, forced = forced or nil }, now)
end)
