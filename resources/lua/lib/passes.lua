-- Records firings that are passed over: skipped, missed, cancelled or lost before they started.
local alerts = require 'lib.alerts'
local clock = require 'lib.clock'
local failures = require 'lib.failures'
local history = require 'lib.history'
local jobs = require 'lib.jobs'
local meta = require 'lib.meta'
local notices = require 'lib.notices'
local parts = require 'lib.parts'
local pauses = require 'lib.pauses'
local records = require 'lib.records'
local run_keys = require_on_use 'lib.run_keys'
local tallies = require_on_use 'lib.tallies'
local suspects = require 'lib.suspects'
local text = require 'lib.text'

local passes = {}

-- Scheduled firings that follow each other and are passed over for one reason share a record, a stretch.
-- If the run continues the part's last stretch, it takes that record's place.
local function join_stretch(job, run)
    local stretch = text.decode_object(jobs.get_for_part(job, run.part, 'stretch'))
    if stretch and stretch.next_at == run.scheduled_at and stretch.outcome == run.outcome and
        stretch.reason == run.reason then
        history.remove_problem(job, stretch.entry)
        run.last_scheduled_at = run.last_scheduled_at or run.scheduled_at
        run.id, run.scheduled_at, run.count = stretch.id, stretch.scheduled_at, stretch.count + (run.count or 1)
    end
end

local function save_stretch(job, run, entry)
    jobs.set_for_part(job, run.part, 'stretch', cjson.encode({
        entry = entry, id = run.id, outcome = run.outcome, reason = run.reason,
        scheduled_at = run.scheduled_at, count = run.count or 1, next_at = run.next_at,
    }))
end

-- Stores the record, and frees the run's key. Gives its JSON.
function passes.store(job, run, outcome, reason)
    -- A node may have taken a queued run before Redis forgot, and may yet say how it ended.
    local may_be_corrected = outcome == 'lost' and run.outcome == 'queued'
    local may_join = not run.cause and not run.attempt and not may_be_corrected
    run.outcome, run.reason, run.finished_at, run.id = outcome, reason, clock.now, run.id or meta.draw()
    table.insert(notices, { 'passed', job.name, outcome, reason, run.count or 1 })
    tallies.count(job, run)
    if may_join then join_stretch(job, run) end
    local json = records.final(run)
    local entry = history.add_problem(job, json)
    suspects.note_problem(job, run)
    if may_be_corrected then history.allow_correction(run.id, entry) end
    if may_join then save_stretch(job, run, entry) end
    if run.key and not run.part then run_keys.release(run) end
    return json
end

-- Stores the record, makes it the job's last outcome and raises its alert. Gives its JSON.
function passes.record(job, run, outcome, reason)
    local json = passes.store(job, run, outcome, reason)
    if run.part then parts.settle(run) end
    -- A pause or an overlap must not hide how the job last did.
    local last = outcome == 'skipped' and text.decode_object(jobs.get(job, 'last'))
    if not last or last.outcome == 'skipped' then jobs.set_last(job, json) end
    failures.note(job, outcome, json)
    if outcome == 'missed' or outcome == 'lost' then
        alerts.raise(job, outcome, json)
    elseif run.attempt and not job.retired then
        -- The alert for the attempt before it had waited for this retry.
        local failure, failure_json = failures.unmended(job)
        if failure then alerts.raise(job, failure.outcome, failure_json) end
    end
    return json
end

function passes.record_paused(job, run)
    pauses.count_dropped(job, run)
    return passes.record(job, run, 'skipped', 'the job was paused')
end

return passes
