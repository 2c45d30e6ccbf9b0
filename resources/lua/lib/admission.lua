-- What becomes of a new firing: each of its runs starts, is queued or is skipped.
local caller = require 'lib.caller'
local group_line = require_on_use 'lib.group_line'
local overlap = require 'lib.overlap'
local parts = require 'lib.parts'
local passes = require 'lib.passes'
local pauses = require_on_use 'lib.pauses'
local queue = require 'lib.queue'
local recovery = require 'lib.recovery'
local request = require 'lib.request'
local roster = require 'lib.roster'
local starts = require 'lib.starts'

local admission = {}

local repeatable_until

-- Runs that were asked for and may overlap have no order among them.
local function is_next(job, run)
    return job.queued == 0 or (run.waits and starts.may_overlap(job, run)) or not queue.waiting_for(job)[1]
end

local function start_queue_or_skip(job, run, may_start)
    repeatable_until = repeatable_until or recovery.repeatable_until()
    local may_repeat = run.scheduled_at <= repeatable_until and (run.cause ~= 'trigger' or run.waits)
    if may_repeat and recovery.is_repeat(run) then return nil end
    local obstacles = starts.obstacles(job, run)
    if run.backfill then return queue.add(job, run, not obstacles) end

    local reason_to_skip, overlaps
    if not run.waits then reason_to_skip, overlaps = overlap.resolve(job, run, obstacles) end
    if reason_to_skip then return passes.record(job, run, 'skipped', reason_to_skip) end
    local lacks_place = job.policy.group and not obstacles and not group_line.admits(job, run)
    local is_free = not (obstacles or lacks_place)
    if may_start and is_free and caller.free_slots > 0 and is_next(job, run) then
        return starts.start(job, run), true
    end
    -- A run that waits because `overlap` says so may wait as long as it takes.
    if not run.cause and not overlaps then
        run.expires_at = run.scheduled_at + (job.policy.group_wait or job.policy.max_late)
        run.reason = obstacles and 'a backfill or an earlier firing had to run first' or nil
    end
    if lacks_place then run.reason = group_line.reason(job) end
    return queue.add(job, run, is_free)
end

-- Gives the run's record and whether it started; or nothing if, from before a loss of data, it exists already.
-- It can start only if `may_start`, the calling node has a slot, and nothing is ahead of it.
function admission.admit(job, run, may_start)
    local record, has_started = start_queue_or_skip(job, run, may_start)
    if job.policy.group then group_line.move_on(job) end
    return record, has_started
end

-- Queues or skips every part of a firing, and gives their records. `at` is as in parts.split.
function admission.admit_parts(job, firing, at)
    local runs, made = parts.split(job, firing, at), {}
    if #runs == 0 then return { (passes.record(job, firing, 'missed', 'no node was eligible when it was due')) } end
    for _, run in ipairs(runs) do made[#made + 1] = admission.admit(job, run, false) end
    return made
end

function admission.refuse_if_unserved(job)
    if job.retired then request.refuse('OTHER', job.name .. ' is retired: no node has it any longer') end
    if #roster.eligible(job) == 0 then
        request.refuse('OTHER', job.name .. ' is unserved: no node that is up can run it')
    end
end

-- Refuses a run that is asked for now, unless it could start. True if it is forced through a pause.
function admission.refuse_if_held(job, is_forced)
    local is_paused = pauses.is_paused(job)
    admission.refuse_if_unserved(job)
    if is_paused and not is_forced then
        request.refuse('OTHER', job.name .. ' is paused: resume it, or force the trigger')
    end
    return is_paused
end

return admission
