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

-- For a batch of claims of these jobs, gives two functions. Each starts a firing and gives its run's id, or gives nil
-- if it must go the full way:
--   claim(row, digest, cursor, next, lease length)   for a job that is marked. It moves the cursor on
--   start(row, firing, next, lease length)           for one that the full way has just claimed and found plain
function plain.starter(names)
    -- `repeats` has the last row of each job that has several, and 0 for the others.
    local lease_keys, repeats, lease_key = {}, {}, keys.lease
    for row = 1, #names do
        local name = names[row]
        lease_keys[row], repeats[name] = lease_key(name), repeats[name] and row or 0
    end
    local marks = commands.call('HMGET', keys.plain, unpack(names))
    local cursors = commands.call('ZMSCORE', keys.cursors, unpack(names))
    local leases = commands.call('MGET', unpack(lease_keys))

    local earliest, number = unsure_until(), text.numbers
    local owner = ' ' .. caller.holder .. ' ' .. caller.name
    local middle = '","node":"' .. caller.name .. '","started_at":' .. text.digits(now) .. ',"scheduled_at":'
    local moves, moved, records, stored = { 'ZADD', keys.cursors }, 2, { 'HSET', keys.running(caller.holder) }, 2

    local function start(row, firing, next, lease)
        local name, at = names[row], number[firing]
        -- The full way would not see this start, so no later row may be for the job.
        if leases[row] or repeats[name] > row or caller.free_slots == 0 then return nil end
        if at <= earliest or at > now or (number[next] or at) <= at then return nil end

        -- Names of jobs and nodes have nothing to escape. store/session/claims.cpp writes the same record.
        local id = meta.draw()
        local record = '{"id":"' .. id .. '","token":"' .. id .. '","job":"' .. name .. middle .. firing ..
            ',"outcome":"running","lease":"' .. name .. '","next_at":' .. next .. '}'
        if stored == 2 then writes.add_list(records) end
        writes.add_list({ 'SET', lease_keys[row], id .. ' ' .. id .. owner, 'PX', lease })
        records[stored + 1], records[stored + 2], stored = id, record, stored + 2
        caller.free_slots = caller.free_slots - 1
        feeds.job_changed_once(name)
        return id
    end

    local function claim(row, digest, cursor, next, lease)
        local name, mark = names[row], marks[row]
        local is_marked = mark and repeats[name] == 0 and (mark == digest or find(mark, digest, 1, true) == 1)
        local id = is_marked and cursors[row] == cursor and start(row, cursor, next, lease)
        if not id then return nil end
        if moved == 2 then writes.add_list(moves) end
        moves[moved + 1], moves[moved + 2], moved = next, name, moved + 2
        return id
    end

    return claim, start
end

return plain
