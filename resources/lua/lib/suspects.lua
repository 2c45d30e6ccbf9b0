-- The jobs whose health may have changed, each with the time at which a node should judge it again.
-- node/examine.lua hands them out. A job that only succeeds never becomes one, so its health costs nothing.
local clock = require 'lib.clock'
local keys = require 'lib.keys'
local writes = require 'lib.writes'

local suspects = {}

local SKIPS_BETWEEN_LOOKS, LOOK_AT_STUCK_AFTER = 10, 10000
local IS_FAILURE = { failed = true, timed_out = true, lost = true }

function suspects.mark(name, at) writes.add('ZADD', keys.suspects, 'LT', at or clock.now, name) end

function suspects.mark_followers(job)
    for name in string.gmatch(job.followers or '', '%S+') do suspects.mark(name) end
end

-- For a run's final record that is not a success. Most that repeat cannot change the job's health.
function suspects.note_problem(job, run)
    local health, is_failure = job.health, IS_FAILURE[run.outcome]
    if health == 'paused' or health == 'failing' and is_failure then return end
    if health == 'stuck' and not run.started_at then
        return suspects.mark(job.name, clock.now + LOOK_AT_STUCK_AFTER)
    end
    local is_overlap = run.outcome == 'skipped' and not run.cause and
        string.find(run.reason or '', 'the previous run', 1, true)
    if is_overlap and health ~= 'slow' and (run.count or 1) % SKIPS_BETWEEN_LOOKS ~= 0 then return end
    suspects.mark(job.name)
end

return suspects
