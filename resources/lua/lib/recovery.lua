-- What follows when Redis may have lost data. Each such loss begins a new epoch, in which claims wait
-- for the nodes to put back what they know. docs/protocol.md has the whole account.
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local gaps = require_on_use 'lib.gaps'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local text = require 'lib.text'
local writes = require 'lib.writes'

local recovery = {
    -- The values of the hash `expected`. Nodes of release 0.1 report back with '1'.
    PENDING = '0',
    REPORTED = '2',
}

local LONGEST_WAIT, RECENT = 5000, 60000
local now = clock.now

function recovery.holds_claims() return now < meta.number('recovery_until') end

-- Firings up to this time are in doubt: a node that has not reported back may have started them.
function recovery.doubt_until() return meta.number('doubt_until') end

-- Sets the wait and the doubt from `expected`, which is holder → PENDING or how it reported back.
function recovery.review(expected)
    local is_pending = false
    for _, report in pairs(expected) do is_pending = is_pending or report == recovery.PENDING end
    local changed_at = meta.number('changed_at')
    meta.set('recovery_until', is_pending and changed_at + LONGEST_WAIT or meta.number('settle_until'))
    meta.set('doubt_until', is_pending and changed_at or meta.number('doubt_before'))
end

-- The last number that the latest loss left, and the gaps below it. Nothing if a node of release 0.1 began the
-- epoch, since it does not note them.
local function kept()
    local epoch, last, list = string.match(meta.get('kept_until') or '', '(%S+) (%d+) ?(.*)')
    if epoch and epoch == meta.get('epoch') then return tonumber(last), list end
end

-- For an epoch that is about to begin. What a recent loss took may not all be back yet, so that still counts.
function recovery.note_forgotten(epoch)
    local last, list = kept()
    local changed_at = meta.number('changed_at')
    local earlier = last and now < changed_at + RECENT and gaps.with(list, last, changed_at * 1000) or ''
    meta.set('kept_until', string.format('%s %d %s%s', epoch, meta.last_drawn(), earlier, gaps.noted()))
end

-- Whether Redis is known to have lost the write that drew this number.
function recovery.was_forgotten(number)
    local last, list = kept()
    return last ~= nil and (tonumber(number) > last or gaps.contain(list, tonumber(number)))
end

-- Runs that were made before this time can be made a second time: by a node that puts back the queue, or
-- that repeats a claim or a report whose effect was lost. For a day, the set `taken` tells which exist.
function recovery.repeatable_until()
    local changed_at = meta.number('changed_at')
    return now < changed_at + clock.DAY and changed_at or 0
end

-- The same for a run and its repeats, though their ids differ.
function recovery.identity(run)
    local is_asked_for = run.cause == 'trigger' or run.cause == 'backfill'
    local firing = is_asked_for and (run.firing or run.id) or text.digits(run.scheduled_at)
    local origin = run.rerun or run.backfill or ''
    return table.concat({ run.job, run.cause or '', firing, origin, run.part or '', run.attempt or 1 }, ' ')
end

local noted = {}

function recovery.note_taken(run)
    local identity = recovery.identity(run)
    local is_first = not next(noted)
    noted[identity] = true
    writes.gather('SADD', keys.taken, identity)
    if is_first then writes.add('PEXPIRE', keys.taken, clock.DAY) end
end

-- Whether the run has been queued or started already.
function recovery.is_taken(run)
    local identity = recovery.identity(run)
    return noted[identity] or commands.call('SISMEMBER', keys.taken, identity) == 1
end

-- The same; and if not, it counts as queued from now on.
function recovery.is_repeat(run)
    if recovery.is_taken(run) then return true end
    recovery.note_taken(run)
    return false
end

return recovery
