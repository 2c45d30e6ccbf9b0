-- The runs that follow from the end of a run: another attempt, or the jobs that run `after` it.
local admission = require 'lib.admission'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local followers = require 'lib.followers'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local passes = require 'lib.passes'
local pauses = require 'lib.pauses'
local queue = require 'lib.queue'
local recovery = require 'lib.recovery'
local steps = require 'lib.steps'
local suspects = require 'lib.suspects'
local text = require 'lib.text'
local writes = require 'lib.writes'

local sequels = {}

local now = clock.now
local LOST_RERUNS, LOCK_RETRY_DELAY = 3, 1000

-- Redis may have recorded this run's end before, and forgotten it. If what follows after `delay` was due by then, it
-- is in doubt like any run that was queued then. Gives its `first_due_at`, or nil.
local function due_before_loss(run, delay)
    local due_at = run.finished_at + delay
    return due_at < recovery.repeatable_until() and due_at or nil
end

-- Another run of the same part of the same firing.
local function another(run, attempt, ready_at)
    return {
        job = run.job, cause = run.cause, backfill = run.backfill, scheduled_at = run.scheduled_at,
        firing = run.firing or run.id, part = run.part, shard = run.shard, parts = run.parts,
        pin = run.pin, forced = run.forced, attempt = attempt, ready_at = ready_at,
        params = run.params, key = run.key, waits = run.waits, rerun = run.rerun,
    }
end

-- How long after this outcome of the run the job wants another attempt; nil if it wants none.
function sequels.retry_delay(job, run, outcome)
    local policy, attempt = job.policy, run.attempt or 1
    if jobs.is_gone(job) then return nil end
    if outcome == 'lost' and policy.rerun_lost and attempt <= policy.retries + LOST_RERUNS then return 0 end
    if (outcome == 'failed' or outcome == 'timed_out') and attempt <= policy.retries then
        return math.min(policy.retry_delay * 2 ^ (attempt - 1), math.max(policy.retry_delay, clock.DAY))
    end
end

-- Queues the next attempt if the job wants one, and says whether it does.
function sequels.retry(job, run)
    local delay = sequels.retry_delay(job, run, run.outcome)
    if not delay then return false end
    local retry = another(run, (run.attempt or 1) + 1, now + delay)
    retry.first_due_at = due_before_loss(run, delay)
    if not (run.started_at <= recovery.repeatable_until() and recovery.is_repeat(retry)) then
        queue.add(job, retry, delay == 0)
    end
    return true
end

-- For a run that failed by itself before an order to cancel reached it. The order stands, so the next attempt
-- gets only a record.
function sequels.cancel_retry(job, run)
    if not sequels.retry_delay(job, run, run.outcome) then return end
    passes.store(job, another(run, (run.attempt or 1) + 1), 'cancelled', 'the attempt before it had been cancelled')
end

-- A retry, a backfill or a run that `waits` has no next firing to fall back on, so it waits for a named lock.
function sequels.wait_for_lock(job, run, reason)
    local again = another(run, run.attempt, now + LOCK_RETRY_DELAY)
    -- Its next try is the same attempt, so the nodes' reports cannot show whether that has started.
    if due_before_loss(run, LOCK_RETRY_DELAY) then
        return passes.record(job, again, 'lost', 'Redis may have forgotten its start, after it had waited for a lock')
    end
    again.reason = reason
    if job.health ~= 'stuck' and string.find(reason or '', 'with no expiry$') then suspects.mark(job.name) end
    if not run.attempt then
        -- It keeps its place ahead of the rest of its backfill.
        again.not_before, again.ready_at = again.ready_at, math.floor(tonumber(again.firing) / 1000) - 1
    end
    queue.add(job, again, false)
end

-- Backfills of several leaders go at different speeds, so a follower matches them by scheduled time.
local backfilled = {}
local function backfill_field(leader_name, run) return text.digits(run.scheduled_at) .. ' ' .. leader_name end

local function was_backfilled(job, leader_name, run)
    local field = backfill_field(leader_name, run)
    return backfilled[job.name .. ' ' .. field] or commands.call('HEXISTS', keys.backfilled(job.name), field) == 1
end

local function note_backfilled(job, run)
    local field = backfill_field(run.job, run)
    backfilled[job.name .. ' ' .. field] = true
    writes.add('HSET', keys.backfilled(job.name), field, now)
    writes.add('PEXPIRE', keys.backfilled(job.name), clock.WEEK)
end

-- A backfill's follower uses up its leaders' successes when it is queued; any other does when it starts.
local function use_up_backfills(job, run)
    for _, name in ipairs(job.policy.after) do
        jobs.set(job, 'ready:' .. name, false)
        writes.add('HDEL', keys.backfilled(job.name), backfill_field(name, run))
    end
end

-- `run` is the leader's success.
local function follow(job, leader, run)
    if not followers.follows(job, leader.name) then return followers.update(job, leader) end
    local backfill = run.cause == 'backfill' and (run.firing or run.id) or run.backfill
    jobs.set(job, 'ready:' .. leader.name, now)
    for _, name in ipairs(job.policy.after) do
        if not (jobs.get(job, 'ready:' .. name) or backfill and was_backfilled(job, name, run)) then
            if backfill then note_backfilled(job, run) end
            return
        end
    end
    if backfill then use_up_backfills(job, run) end
    local firing = {
        job = job.name, cause = 'after', backfill = backfill, scheduled_at = run.scheduled_at,
        pin = job.policy.same_node and run.node or nil, rerun = run.rerun, waits = run.rerun and true,
        first_due_at = due_before_loss(run, 0),
    }
    if pauses.is_paused(job) then passes.record_paused(job, firing) else admission.admit_parts(job, firing, now) end
end

-- For a firing of the leader whose parts have all succeeded.
function sequels.start_followers(leader, run)
    for name in string.gmatch(leader.followers, '%S+') do steps.for_job(name, follow, leader, run) end
end

return sequels
