-- A job's `overlap`: what becomes of a new run that meets others, going or queued.
local group_places = require_on_use 'lib.group_places'
local jobs = require 'lib.jobs'
local queue = require 'lib.queue'
local records = require 'lib.records'
local running = require 'lib.running'

local overlap = {}

-- The start and end of the last run of this part that could have met a later firing.
function overlap.last_run(job, part)
    local started, finished = string.match(jobs.get_for_part(job, part, 'ran') or '', '(%d+) (%d+)')
    return tonumber(started) or 0, tonumber(finished) or 0
end

-- Whether the run meets one that was going at its scheduled time or, if it is not from the schedule, is now.
-- Behind a backfill it only waits its turn. So it does behind firings that are being caught up, if the job
-- wants every one to run.
local function meets_going_run(job, run, obstacles)
    local at, owner = run.cause and math.huge or run.scheduled_at, obstacles and obstacles[1]
    if not (owner and math.floor(owner.token / 1000) <= at) then
        local started, finished = overlap.last_run(job, run.part)
        if at < started or finished <= at then return false end
    end
    local going = owner and owner.holder and running.find(owner.holder, owner.id)
    if going and records.is_backfill(going) then return false end
    local wants_every_firing = job.policy.overlap == 'queue' and job.policy.catch_up == 'all'
    local first = wants_every_firing and queue.waiting_for(job, run.part)[1]
    return not (first and first.run.expires_at)
end

-- A run that `waits` is work of its own, for which no later firing can stand in.
local function replace_others(job, run, obstacles)
    local reason = 'replaced by a later firing'
    for _, owner in ipairs(obstacles or {}) do
        local may_cancel = owner.holder and not (running.find(owner.holder, owner.id) or {}).waits
        if may_cancel then running.order_cancel(owner.holder, owner.id, reason) end
    end
    for _, entry in ipairs(queue.waiting_for(job, run.part, true)) do
        if not entry.run.waits then
            -- The new run takes over its place in the group's line.
            if job.policy.group and not entry.run.attempt then run.ready_at = run.ready_at or entry.run.ready_at end
            queue.drop(job, entry, 'skipped', reason)
        end
    end
end

local function resolve_going(job, run, obstacles)
    if job.policy.overlap == 'replace' then return replace_others(job, run, obstacles) end
    if job.policy.overlap == 'skip' then return 'the previous run was still going' end
    return queue.waiting_for(job, run.part)[1] and 'the previous run was still going, and another was already waiting'
end

-- For a run that meets only queued ones. The first of those is as good as running.
local function resolve_queued(job, run)
    local policy, wants_only_latest = job.policy.overlap, job.policy.catch_up == 'latest'
    if policy == 'replace' and (run.cause or wants_only_latest) then return replace_others(job, run) end
    local waiting = queue.waiting_for(job, run.part)
    -- In a group, a later firing that pushed out the one that waits would never reach the head of the line.
    if run.cause or (job.policy.group and wants_only_latest) then
        local room = policy == 'skip' and 1 or policy == 'queue' and 2 or math.huge
        if #waiting < room then return nil end
        local is_group_full = job.policy.group and not group_places.has_room(job)
        return is_group_full and 'the previous run was waiting for the group ' .. job.policy.group or
            'another run was already waiting'
    end
    for _, entry in ipairs(wants_only_latest and waiting or {}) do
        if entry.run.expires_at then queue.drop(job, entry, 'missed', entry.run.reason or queue.NO_SLOT) end
    end
end

-- Cancels or drops the runs that the new one replaces. Gives the reason to skip it, if there is one, and
-- whether it overlaps a run that was going.
function overlap.resolve(job, run, obstacles)
    local may_meet = job.policy.overlap ~= 'allow' and (obstacles or run.part or job.ran)
    if may_meet and meets_going_run(job, run, obstacles) then return resolve_going(job, run, obstacles), true end
    return job.queued > 0 and resolve_queued(job, run) or nil, false
end

return overlap
