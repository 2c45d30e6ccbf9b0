-- The short way to start a firing, for plain jobs. It takes about half of Redis's time, and the store's tests
-- hold it equal to the full way in node/claim.lua.
--
-- A job is plain while only its cursor and its lease stand between a firing and its run, and no other run
-- follows a success. The full way finds that out, and marks the job with its digest in the hash `plain`. Whatever
-- changes the job or pauses it removes that mark, and nothing but speed depends on it.
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local feeds = require 'lib.feeds'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local pauses = require 'lib.pauses'
local recovery = require 'lib.recovery'
local text = require 'lib.text'
local writes = require 'lib.writes'

local plain = {}

-- A plain job's firings may be at least this late.
local LEAST_MAX_LATE = 60000
local now, find = clock.now, string.find

-- Firings up to this time may be too late, in doubt, repeats or paused, whatever their job.
local function unsure_until()
    local pause = pauses.find(pauses.ALL)
    return math.max(now - LEAST_MAX_LATE, recovery.doubt_until(), recovery.repeatable_until(),
        pause and pauses.end_of(pause) or 0)
end

-- For each claim, as node/claim.lua parses it: what follows the job's name in the running record, or false if the
-- firing must go the full way. Names of jobs and nodes have nothing to escape, and store/session/claims.cpp writes
-- the same record.
local function record_middles()
    local earliest = unsure_until()
    return text.remembering(function(claim)
        local at, next = tonumber(claim.cursor), tonumber(claim.next)
        return claim.lease and next and earliest < at and at <= now and at < next and
            '","node":"' .. caller.name .. '","started_at":' .. text.digits(now) .. ',"scheduled_at":' ..
            claim.cursor .. ',"outcome":"running","lease":"' or false
    end)
end

-- For a batch of claims, gives three functions. The first two start a row's firing and give its run's id, or give nil
-- if it must go the full way:
--   claim(row)   for a job that is marked. It moves the cursor on
--   start(row)   for one that the full way has just claimed and found plain
--   save()       plans the writes of all those starts
function plain.starter(names, digests, claims)
    -- `repeats` has the last row of each job that has several, and 0 for the others.
    local lease_keys, repeats = text.prefixed(keys.lease(''), names), {}
    for row = 1, #names do
        local name = names[row]
        repeats[name] = repeats[name] and row or 0
    end
    local marks = commands.call('HMGET', keys.plain, unpack(names))
    local cursors = commands.call('ZMSCORE', keys.cursors, unpack(names))
    local leases = commands.call('MGET', unpack(lease_keys))

    local middles, draw = record_middles(), meta.draw
    local rows, ids, started = {}, {}, 0
    local records, moves, moved = {}, {}, 0

    local function start(row)
        local name, claim = names[row], claims[row]
        local middle = middles[claim]
        -- The full way would not see this start, so no later row may be for the job.
        if not middle or leases[row] or repeats[name] > row or caller.free_slots == 0 then return nil end
        local id = draw()
        started, caller.free_slots = started + 1, caller.free_slots - 1
        rows[started], ids[started], records[2 * started - 1] = row, id, id
        records[2 * started] = '{"id":"' .. id .. '","token":"' .. id .. '","job":"' .. name .. middle .. name ..
            '","next_at":' .. claim.next .. '}'
        return id
    end

    local function claim(row)
        local name, mark, digest = names[row], marks[row], digests[row]
        local is_marked = mark and repeats[name] == 0 and (mark == digest or find(mark, digest, 1, true) == 1)
        local id = is_marked and cursors[row] == claims[row].cursor and start(row)
        if not id then return nil end
        moves[moved + 1], moves[moved + 2], moved = claims[row].next, name, moved + 2
        return id
    end

    local function save()
        if started == 0 then return end
        local owner = ' ' .. caller.holder .. ' ' .. caller.name
        writes.add_each('SET', started, function(i)
            local row, id = rows[i], ids[i]
            return lease_keys[row], id .. ' ' .. id .. owner, 'PX', claims[row].lease
        end)
        writes.add('HSET', keys.running(caller.holder), unpack(records))
        if moved > 0 then writes.add('ZADD', keys.cursors, unpack(moves)) end
        feeds.jobs_changed(names, rows)
    end

    return claim, start, save
end

return plain
