-- A job's last failure, which counts until a whole firing succeeds. The field `last` cannot hold it, since a
-- cancelled run, a missed firing or one part's success takes that place and mends nothing.
local jobs = require 'lib.jobs'
local text = require 'lib.text'
local writes = require 'lib.writes'

local failures = { OUTCOMES = { failed = true, timed_out = true, lost = true } }

function failures.note(job, outcome, json)
    if not failures.OUTCOMES[outcome] then return end
    job.failure = json
    writes.add('HSET', job.key, 'failure', json)
end

-- The record and its JSON, or nothing. A success leaves the field in place, so that it costs nothing.
function failures.unmended(job)
    local run = text.decode_object(jobs.get(job, 'failure'))
    if run and (tonumber(run.finished_at) or 0) > (tonumber(jobs.get(job, 'succeeded_at')) or 0) then
        return run, job.failure
    end
end

-- For a run whose `lost` record is taken back.
function failures.withdraw(job, id)
    if (text.decode_object(jobs.get(job, 'failure')) or {}).id == id then jobs.set(job, 'failure', false) end
end

return failures
