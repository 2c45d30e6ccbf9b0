-- Raises a job's alerts: one for each kind of trouble, and one `recovered` when all of it is over.
-- node/alert.lua hands them out. The job's hash holds, until that recovery:
--   alerted     the events that were raised for its own targets
--   escalated   those that went to the cluster's targets in their place
--   troubled    the health that last showed trouble, while it does
local channels = require_on_use 'lib.channels'
local clock = require 'lib.clock'
local cluster_alerts = require_on_use 'lib.cluster_alerts'
local failures = require_on_use 'lib.failures'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local text = require 'lib.text'
local writes = require 'lib.writes'

local alerts = {}

local IS_TROUBLE = { unserved = true, stuck = true, blocked = true, overdue = true, slow = true }
local NEEDS_SUCCESS = { failed = true, timed_out = true, lost = true, missed = true }

-- An alert has the record `json`, or a reason, or neither if `overdue_after` has passed. Release 0.1 can word
-- only a record, so a reason also comes in the shape of one.
local function new_alert(job, event, json, reason)
    local alert = { id = meta.draw(), event = event, at = clock.now, reason = reason }
    alert.run = json and cjson.decode(json) or
        reason and { id = alert.id, job = job.name, scheduled_at = clock.now, outcome = event, reason = reason } or nil
    return alert
end

local function wants_only_recovery(on) return on.recovered and next(on, next(on)) == nil end

-- Whether the event is trouble to a target, which may want to hear only of its end.
local function concerns(on, event)
    return on[event] or wants_only_recovery(on) and event ~= 'slow' and event ~= 'blocked'
end

-- True if the event is trouble to one of the job's targets.
local function raise(job, event, json, reason)
    if text.has_word(jobs.get(job, 'alerted'), event) then return true end
    local is_trouble, alert = false, nil
    for _, target in ipairs(channels.targets_of(job)) do
        is_trouble = is_trouble or concerns(target.on, event)
        if target.on[event] then
            alert = alert or cjson.encode(new_alert(job, event, json, reason))
            channels.add(target.channel, alert)
        end
    end
    if is_trouble then jobs.set(job, 'alerted', (jobs.get(job, 'alerted') or '') .. event .. ' ') end
    return is_trouble
end

-- A job with no targets of its own still must not lose its nodes in silence.
local function raise_for_cluster(job, event, reason)
    return text.has_word(jobs.get(job, 'escalated'), event) or
        cluster_alerts.escalate(job, new_alert(job, event, nil, reason))
end

local function has_heard(target, alerted, escalated)
    for event in string.gmatch(alerted or '', '%S+') do
        local has_gone_elsewhere = target.on[event] and text.has_word(escalated, event)
        if concerns(target.on, event) and not has_gone_elsewhere then return true end
    end
    return false
end

-- Tells those who heard of the trouble.
local function recover(job, json, reason)
    local alerted, escalated = jobs.get(job, 'alerted'), jobs.get(job, 'escalated')
    local alert = new_alert(job, 'recovered', json, reason)
    for _, target in ipairs(channels.targets_of(job)) do
        if target.on.recovered and has_heard(target, alerted, escalated) then
            channels.add(target.channel, cjson.encode(alert))
        end
    end
    alert.job = job.name
    if escalated then cluster_alerts.add(alert, escalated) end
    for _, field in ipairs({ 'alerted', 'escalated', 'troubled' }) do jobs.set(job, field, false) end
    -- So node/examine.lua drops a verdict that is still on its way, and would raise the same trouble again.
    jobs.set(job, 'health_at', clock.now)
end

-- For a run's outcome, with its record; or for `overdue`, with none.
function alerts.raise(job, event, json)
    if job.policy.notify then raise(job, event, json) end
end

-- The job is overdue if it does not succeed within `overdue_after` of this time.
function alerts.expect_success(job, since)
    if job.policy.notify and job.policy.overdue_after then
        writes.gather('ZADD', keys.overdue, since + job.policy.overdue_after, job.name)
    end
end

-- For a job with `notify` whose firing has succeeded.
function alerts.note_success(job, run, json)
    alerts.expect_success(job, run.finished_at)
    if not jobs.get(job, 'alerted') then return end
    -- A success mends neither the jobs before this one, nor another of its runs that is still going.
    local troubled = jobs.get(job, 'troubled')
    if not (troubled == 'blocked' or troubled == 'slow' and job.policy.overlap == 'allow') then recover(job, json) end
end

local function raise_health(job, event, reason, is_unserved)
    if job.policy.notify then return raise(job, event, nil, reason) end
    return is_unserved and raise_for_cluster(job, event, reason)
end

local function needs_success(job)
    return job.policy.notify and
        (NEEDS_SUCCESS[(text.decode_object(jobs.get(job, 'last')) or {}).outcome or ''] or failures.unmended(job))
end

-- For a job whose health a node has judged; the same judgement again changes nothing. Raises `unserved`,
-- `stuck`, `blocked`, `overdue` or `slow` with this reason, and `recovered` once the health is `ok`. The end of
-- the run has already raised whatever makes a job `failing`. `overdue_reason`, if given, also raises `overdue`,
-- which another health may hide.
function alerts.follow_health(job, health, reason, overdue_reason)
    jobs.fetch(job, 'alerted', 'escalated', 'troubled')
    local is_unserved = health == 'unserved'
    local troubled = IS_TROUBLE[health] and raise_health(job, health, reason, is_unserved) and health or false
    if overdue_reason and overdue_reason ~= '' then
        troubled = raise_health(job, 'overdue', overdue_reason, is_unserved) and (troubled or 'overdue') or troubled
    end
    -- Release 0.1 ends `alerted` with a success, and tells only the job's own target.
    local may_end = job.troubled or job.escalated and not job.alerted
    if health == 'ok' and not troubled and may_end and not needs_success(job) then
        recover(job, nil, 'it is no longer ' .. (job.troubled or 'in trouble'))
    elseif troubled ~= job.troubled and (troubled or not IS_TROUBLE[health]) then
        jobs.set(job, 'troubled', troubled)
    end
end

return alerts
