-- Claims a batch of firings. A claim must match the job's cursor and moves it on, so no firing is claimed twice.
--
-- Arguments: those of node_request and receipts.once; the node's free slots; then columns of: jobs, digests and
--   claims. A claim is the cursor and the next cursor, between spaces, and then:
--     nothing                     run the firing at the cursor
--     a lease's length            the same, for a job whose definition allows it to be plain
--     <first> <last> <count>      pass over that many firings. If they are before the cursor, it stays
-- Reply: the outcomes, and the time at which the runs started.
-- Outcomes, for each row that there was time for:
--   { 'done', 0, record }   the node must run this running record
--   a run's id              the same, for a plain job, whose record the node can tell (see lib/plain.lua)
--   { 'done' }              the firings were queued, or have a record; or a @delay job is busy, and had none
--   { 'moved', cursor }     the cursor is elsewhere, or is not due yet
--   { 'split', time }       the firings from this time on need a claim of their own
--   { 'outdated' }          another definition is in force
--   { 'broken' }            odd data is stored under the job's keys
--   There are no rows while recovery holds claims, or if this node takes no work. A full Redis refuses it.
-- Writes: cursors and `plain`; and what lib/admission.lua and lib/passes.lua do: leases, running records, the
--   queue, records, alerts and orders to cancel.
local admission = require_on_use 'lib.admission'
local arguments = require 'lib.arguments'
local budget = require 'lib.budget'
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local cursors = require_on_use 'lib.cursors'
local fixed_delay = require_on_use 'lib.fixed_delay'
local jobs = require_on_use 'lib.jobs'
local leases = require_on_use 'lib.leases'
local node_request = require 'lib.node_request'
local overlap = require_on_use 'lib.overlap'
local passes = require_on_use 'lib.passes'
local pauses = require 'lib.pauses'
local plain = require 'lib.plain'
local receipts = require 'lib.receipts'
local recovery = require 'lib.recovery'
local roster = require 'lib.roster'
local steps = require_on_use 'lib.steps'
local text = require 'lib.text'
local writes = require 'lib.writes'

local DONE = { 'done' }
local now = clock.now

-- Why the firings from `first` to `last` must not start, as an outcome and a reason. If that differs among
-- them, 'split' and the time at which it does.
local function impediment(job, cursor, first, last, is_passed)
    if last < cursor then return 'missed', 'new rules for its time zone put it before the next firing' end
    for _, pause in pairs(pauses.of(job)) do
        local from, ended = pause.covers_from or pause.from, pauses.end_of(pause)
        if first < from and from <= last then return 'split', from end
        if first < ended and ended <= last then return 'split', ended end
        if from <= first and first < ended then return 'skipped', 'the job was paused' end
    end
    local doubt_until = recovery.doubt_until()
    if first <= doubt_until and doubt_until < last then return 'split', doubt_until + 1 end
    if first <= doubt_until then return 'lost', 'Redis may have forgotten it, and not every node reported back' end
    if is_passed or now - first > job.policy.max_late then return 'missed', 'no node claimed it in time' end
end

-- Whether nothing that is stored for the job can keep a firing after `at` from starting, or follow its success.
local function is_plain_after(job, at)
    local pause, _, last_end = pauses.of(job)[job.name], overlap.last_run(job)
    return job.queued == 0 and not job.followers and not job.layout and not job.health and last_end <= at and
        not (pause and at < pauses.end_of(pause)) and not (job.policy.notify and jobs.get(job, 'alerted'))
end

-- `start_plain` is given if the job's definition allows it to be plain.
local function run_firing(job, firing, start_plain)
    if job.policy.shards or job.policy.all then
        admission.admit_parts(job, firing, firing.scheduled_at)
        return DONE
    end
    if start_plain and is_plain_after(job, firing.scheduled_at) and not leases.owner(job.name) then
        jobs.mark_plain(job)
        local id = start_plain()
        if id then return id end
    end
    local record, has_started = admission.admit(job, firing, true)
    return has_started and { 'done', 0, record } or DONE
end

local function claim_fully(job, digest, claim, start_plain)
    local cursor, next = cursors.parse(claim.cursor), cursors.parse(claim.next)
    local first, last, count = tonumber(claim.first) or cursor, tonumber(claim.last) or cursor, tonumber(claim.count)

    -- Check.
    if job.digest ~= digest or job.retired then return { 'outdated' } end
    local stored = cursors.get(job.name)
    if stored ~= cursor or last > now or next <= last or next < cursor then
        return { 'moved', cursors.reply(stored) }
    end

    -- Decide.
    local outcome, reason = impediment(job, cursor, first, last, count)
    if outcome == 'split' then return { 'split', reason } end

    -- Write.
    cursors.set(job.name, next)
    if count == 0 or (job.policy.delay and fixed_delay.is_busy(job)) then return DONE end
    local firing = { job = job.name, scheduled_at = first, next_at = next < cursors.NEVER and next or nil }
    if count and count > 1 then firing.count, firing.last_scheduled_at = count, last end
    if outcome then
        if job.policy.delay and outcome == 'skipped' then pauses.count_dropped(job, firing) end
        passes.record(job, firing, outcome, reason)
    elseif pauses.is_paused(job) then
        passes.record_paused(job, firing)
    else
        return run_firing(job, firing, start_plain)
    end
    return DONE
end

local parsed = text.remembering(function(words)
    local cursor, next, rest = string.match(words, '^(%S+) (%S+) ?(.*)')
    local first, last, count = string.match(rest, '(%d+) (%d+) (%d+)')
    return { cursor = cursor, next = next, lease = tonumber(rest) and rest, first = first, last = last, count = count }
end)

local function claim_rows()
    caller.free_slots = math.max(0, arguments.number())
    local outcomes, names, digests, claims = {}, arguments.columns(3)
    if #names == 0 or recovery.holds_claims() or not roster.admit_caller() then return outcomes end
    for row = 1, #claims do claims[row] = parsed[claims[row]] end
    local claim_marked, start, save_starts = plain.starter(names, digests, claims)
    local function full_way(row)
        local claim = claims[row]
        return steps.for_job(names[row], claim_fully, digests[row], claim,
            claim.lease and function() return start(row) end)
    end
    for row = 1, #names do
        if budget.left <= 0 then break end
        outcomes[row] = claim_marked(row) or full_way(row)
    end
    save_starts()
    return outcomes
end

return node_request.run(function()
    writes.refuse_if_full(now)
    return receipts.once(clock.WEEK, function() return { claim_rows(), now } end)
end)
