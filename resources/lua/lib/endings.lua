-- What the end of a run that started changes: its record, the job's last outcome, alerts and sequels.
local alerts = require 'lib.alerts'
local budget = require 'lib.budget'
local clock = require 'lib.clock'
local failures = require_on_use 'lib.failures'
local fixed_delay = require_on_use 'lib.fixed_delay'
local group_line = require_on_use 'lib.group_line'
local history = require 'lib.history'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local leases = require 'lib.leases'
local notices = require 'lib.notices'
local outputs = require 'lib.outputs'
local parts = require 'lib.parts'
local records = require 'lib.records'
local run_keys = require_on_use 'lib.run_keys'
local running = require 'lib.running'
local sequels = require 'lib.sequels'
local steps = require 'lib.steps'
local tallies = require 'lib.tallies'
local suspects = require_on_use 'lib.suspects'
local text = require 'lib.text'
local writes = require 'lib.writes'

local endings = {}

local function last_of(job) return text.decode_object(jobs.get(job, 'last')) end

local function is_other_part(last, run) return run.part and last.firing == run.firing and last.part ~= run.part end

-- Whether the job's last outcome is newer than this run. That is possible once the run has lost its lease.
function endings.is_superseded(job, run)
    local last = last_of(job)
    if not last or last.id == run.id or last.outcome == 'skipped' or is_other_part(last, run) then return false end
    if last.started_at then return last.started_at > run.started_at end
    return (last.last_scheduled_at or last.scheduled_at) > run.started_at
end

-- Notes when the run was going, if a firing could have been due then that is yet to be claimed. No firing is
-- skipped for a backfill, or for a lost run, of which nobody knows how long it lasted.
local function note_span(job, run)
    if run.finished_at < (run.next_at or 0) then return end
    local counts = run.outcome ~= 'lost' and not records.is_backfill(run)
    jobs.set_for_part(job, run.part, 'ran', counts and string.format('%d %d', run.started_at, run.finished_at) or '')
end

-- The job has succeeded only once every part of a firing has.
local function conclude_success(job, run, json, is_superseded)
    history.add_success(job, json, run.short_output)
    if run.key and not run.part then run_keys.release(run) end
    if run.part and not parts.settle(run) then
        local last = last_of(job)
        local has_other_part_failed = last and is_other_part(last, run) and last.outcome ~= 'succeeded'
        -- A rerun that leaves another part unmended must not hide the failure.
        if not (is_superseded or has_other_part_failed or run.cause == 'rerun') then jobs.set_last(job, json) end
        return
    end
    if not is_superseded then
        jobs.set_last(job, json, run.finished_at)
        if job.policy.notify then alerts.note_success(job, run, json) end
    end
    if job.followers then sequels.start_followers(job, run) end
end

local function conclude_problem(job, run, json, is_superseded, may_retry)
    local entry = history.add_problem(job, json)
    suspects.note_problem(job, run)
    if not is_superseded then
        jobs.set_last(job, json)
        failures.note(job, run.outcome, json)
    end
    if may_retry and sequels.retry(job, run) then return entry end
    if run.part then parts.settle(run) elseif run.key then run_keys.release(run) end
    if run.outcome ~= 'cancelled' then alerts.raise(job, run.outcome, json) end
    return entry
end

local last_keys = {}

-- Records a run with its outcome, as `json`, and all that follows. A superseded run leaves the job's last
-- outcome alone. Gives the entry's id, unless the run succeeded.
function endings.conclude(job, run, json, is_superseded, may_retry)
    local node = run.node
    last_keys[node] = last_keys[node] or keys.last(node)
    writes.gather('HSET', last_keys[node], job.name, json)
    tallies.count(job, run)
    if not is_superseded then note_span(job, run) end
    if job.policy.delay then fixed_delay.rest_after(job, run) end
    if run.outcome == 'succeeded' then return conclude_success(job, run, json, is_superseded) end
    return conclude_problem(job, run, json, is_superseded, may_retry)
end

local function record_lost(job, holder, run, reason, may_rerun, had_lease)
    local was_cancelled = running.remove(holder, run.id)
    if not job.digest then return end
    local is_superseded = not had_lease and endings.is_superseded(job, run)
    run.outcome, run.reason, run.finished_at = 'lost', reason, clock.now
    table.insert(notices, { 'passed', job.name, 'lost', reason, 1 })
    local entry = endings.conclude(job, run, records.final(run), is_superseded, may_rerun and not was_cancelled)
    history.allow_correction(run.id, entry)
    if outputs.size(run.id) > 0 then outputs.keep(job, run) end
    if run.group or job.policy.group then group_line.run_ended(job, run) end
    budget.spend(4)
end

-- Ends a run whose node cannot say how it ended. False if odd data kept it from being recorded; then only
-- its lease is freed.
function endings.lose(holder, run, reason, may_rerun)
    local had_lease = leases.release(run, holder)
    return steps.for_job(run.job, record_lost, holder, run, reason, may_rerun, had_lease) ~= steps.BROKEN
end

return endings
