-- The health that a node last judged a job to have, for the metrics and the alerts. Views judge for themselves.
-- The job's field `health` and the sorted set `verdicts` hold it unless it is 'ok'.
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local suspects = require 'lib.suspects'
local writes = require 'lib.writes'

local verdicts = {}

-- As in core/job/health.h.
local NUMBERS = { retired = 1, paused = 2, unserved = 3, stuck = 4, failing = 5, blocked = 6, overdue = 7, slow = 8 }

function verdicts.jobs_with(health, most)
    return commands.call('ZRANGEBYSCORE', keys.verdicts, NUMBERS[health], NUMBERS[health], 'LIMIT', 0, most)
end

-- When the job's health last changed.
function verdicts.since(job) return tonumber(jobs.get(job, 'health_at')) or 0 end

-- Says whether it is a change. The jobs after this one are then judged again.
function verdicts.store(job, health)
    if health == (job.health or 'ok') then return false end
    jobs.set(job, 'health', health ~= 'ok' and health)
    jobs.set(job, 'health_at', clock.now)
    if job.health then
        writes.add('ZADD', keys.verdicts, NUMBERS[health], job.name)
    else
        writes.add('ZREM', keys.verdicts, job.name)
    end
    suspects.mark_followers(job)
    return true
end

return verdicts
