-- Claims queued runs, in turn, and then delayed runs that are due, for a batch of jobs. A run leaves the place where
-- it waits as it starts, so it starts once.
--
-- Arguments: those of node_request and receipts.once; the node's free slots; then rows of: job, digest.
-- Reply: as that of node/claim.lua.
-- Outcomes, for each row that there was time for:
--   { 'done', when to look again or 0, running record... }   the node must run each record. If a delayed run is due
--                                                            soon, its time follows them
--   { 'outdated' }                                           another definition is in force
--   { 'broken' }                                             odd data is stored under the job's keys
--   There are no rows while recovery holds claims, or if this node takes no work. A full Redis refuses it.
-- Writes: the queue; leases, running records, and groups' places and lines; records and alerts for runs that can
--   never start.
local arguments = require 'lib.arguments'
local budget = require 'lib.budget'
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local demands = require_on_use 'lib.demands'
local group_line = require_on_use 'lib.group_line'
local meta = require 'lib.meta'
local node_request = require 'lib.node_request'
local passes = require 'lib.passes'
local pauses = require 'lib.pauses'
local queue = require 'lib.queue'
local receipts = require 'lib.receipts'
local recovery = require 'lib.recovery'
local roster = require 'lib.roster'
local starts = require 'lib.starts'
local steps = require 'lib.steps'
local writes = require 'lib.writes'

-- How long the node that was woken for a run has it to itself.
local FIRST_CHANCE = 1000
local now = clock.now

-- Drops a run that can never start, and says whether it did.
local function drop_if_hopeless(job, entry)
    local run, doubt_until = entry.run, recovery.doubt_until()
    local is_expired = run.expires_at and now > run.expires_at
    if (run.first_due_at or math.max(tonumber(run.id) / 1000, run.ready_at)) <= doubt_until then
        queue.drop(job, entry, 'lost', 'Redis may have forgotten its start, and not every node reported back')
    elseif run.pin and run.pin ~= caller.name and now > run.ready_at + job.policy.max_late and
        not roster.is_eligible(job, run.pin) then
        queue.drop(job, entry, 'missed', 'its node, ' .. run.pin .. ', could not take it in time')
    elseif is_expired and pauses.is_paused(job) then
        queue.remove(job, entry)
        passes.record_paused(job, run)
    elseif is_expired then
        queue.drop(job, entry, 'missed', run.reason or job.policy.group and group_line.reason(job) or queue.NO_SLOT)
    end
    return entry.gone
end

-- From when the calling node may start a run, other runs aside. Nil if it may not.
local function turn_of(job, run)
    if (run.pin and run.pin ~= caller.name) or (pauses.is_paused(job) and not run.forced) then return nil end
    local from = run.not_before or run.ready_at
    local is_for_another = run.prefer and run.prefer ~= caller.name and roster.is_eligible(job, run.prefer)
    return is_for_another and from + FIRST_CHANCE or from
end

local function take(job, digest)
    if job.digest ~= digest or job.retired then return { 'outdated' } end
    -- A part is blocked once an earlier run of it must go first.
    local outcome, look_again, is_blocked = { 'done', 0 }, math.huge, {}
    for _, entry in ipairs(queue.page(job, queue.first_page_for(job, caller.name))) do
        local run = entry.run
        local part, turn = run.part or '', turn_of(job, run)
        if budget.left <= 0 or drop_if_hopeless(job, entry) then
            look_again = now
        elseif turn and not is_blocked[part] and (turn > now or caller.free_slots == 0) then
            look_again = math.min(look_again, turn)
            is_blocked[part] = run.ready_at <= now
        elseif turn and not is_blocked[part] then
            is_blocked[part] = not starts.may_overlap(job, run)
            if not starts.obstacles(job, run) and (not job.policy.group or group_line.admits(job, run)) then
                queue.remove(job, entry)
                table.insert(outcome, starts.start(job, run))
            end
        end
    end
    local delayed_at = meta.get('delayed_version') and demands.take(job, outcome)
    if delayed_at then table.insert(outcome, delayed_at) end
    queue.reschedule(job)
    if job.policy.group then group_line.move_on(job) end
    if look_again < math.huge and job.queued > 0 then outcome[2] = look_again end
    return outcome
end

local function take_rows()
    caller.free_slots = math.max(0, arguments.number())
    local outcomes = {}
    if recovery.holds_claims() or not roster.admit_caller() then return outcomes end
    while arguments.has_more() and budget.left > 0 do
        local name, digest = arguments.take(2)
        table.insert(outcomes, steps.for_job(name, take, digest))
    end
    return outcomes
end

return node_request.run(function()
    writes.refuse_if_full(now)
    return receipts.once(clock.WEEK, function() return { take_rows(), now } end)
end)
