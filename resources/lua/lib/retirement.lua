-- A job retires when no node has it. That may be a mistake of a moment, such as a job file that is being
-- written, so it is first parked (see jobs.parking), and nothing is lost until that ends.
local budget = require 'lib.budget'
local clock = require 'lib.clock'
local cursors = require 'lib.cursors'
local delayed = require_on_use 'lib.delayed'
local followers = require 'lib.followers'
local group_places = require_on_use 'lib.group_places'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local passes = require 'lib.passes'
local queue = require 'lib.queue'
local suspects = require 'lib.suspects'
local text = require 'lib.text'
local writes = require 'lib.writes'

-- How long a job is parked: when somebody has removed it, and when its nodes only seem to be gone.
local retirement = { REMOVED = 60000, PRESUMED = clock.WEEK }

local now, digits = clock.now, text.digits

function retirement.retire(job, parked_for)
    if not job.digest or job.retired then return end
    local cursor = cursors.get(job.name)
    jobs.set(job, 'retired', digits(now))
    jobs.set(job, 'parked', table.concat({
        job.retired, digits(now + parked_for), cursor < cursors.NEVER and digits(cursor) or 'never',
    }, ' '))
    cursors.set(job.name, cursors.NEVER)
    if job.policy.group then group_places.leave(job, job.policy.group) end
    writes.gather('ZREM', keys.overdue, job.name)
    writes.gather('ZADD', keys.retired, now, job.name)
    writes.gather('ZADD', keys.parked, now + parked_for, job.name)
    suspects.mark(job.name)
    budget.spend(2)
end

local function unpark(job)
    jobs.set(job, 'parked', false)
    writes.gather('ZREM', keys.parked, job.name)
end

-- Ends the parking, and records what the job had yet to run.
function retirement.settle(job)
    local _, cursor = jobs.parking(job)
    unpark(job)
    if not cursor then return end
    followers.update_all(job)
    if job.queued > 0 then queue.drop_all(job, 'cancelled', 'the job was retired') end
    delayed.cancel_all(job, 'the job was retired')
    if cursors.parse(cursor) <= tonumber(job.retired) then
        passes.record(job, { job = job.name, scheduled_at = tonumber(cursor) }, 'skipped',
            'the job was retired before a node claimed this firing or any after it')
    end
end

-- For a retired job that a node has again. Gives its cursor if it was still parked.
function retirement.revive(job)
    local parked_until, cursor = jobs.parking(job)
    local is_parked = parked_until and now < parked_until
    if is_parked then unpark(job) else retirement.settle(job) end
    jobs.set(job, 'retired', false)
    writes.gather('ZREM', keys.retired, job.name)
    return is_parked and cursors.parse(cursor) or nil
end

return retirement
