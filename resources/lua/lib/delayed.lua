-- Where triggered runs wait for their time, or for room in their job's queue. Millions may, so each is stored
-- small, and no step here takes longer for their number. Nodes of release 0.1 do not see them.
--
-- An entry is { id, at, demand }, and `packed` if it was read from Redis. `demand` is a JSON object with the run's
-- `params` and `key`. The job's score in `delays` is never later than its first entry. It may be earlier, until
-- node/take.lua has looked.
local budget = require 'lib.budget'
local commands = require 'lib.commands'
local feeds = require 'lib.feeds'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local passes = require_on_use 'lib.passes'
local text = require 'lib.text'
local writes = require 'lib.writes'

local delayed = {}

local call = commands.call
-- What Redis needs for an entry, besides its demand.
local OVERHEAD = 224
-- Dropping more than this at once leaves one record for all.
local MOST_RECORDS = 100

-- Ids are stored in hexadecimal, three times for a keyed run. That fits a smaller block, and saves an eighth.
function delayed.pack_id(id) return string.format('%x', tonumber(id)) end

function delayed.unpack_id(packed) return text.digits(tonumber(packed, 16) or 0) end

function delayed.size_of(entry) return OVERHEAD + 2 * #(entry.demand or '') end

-- In bytes, for the whole namespace.
function delayed.room() return meta.history_limit() - meta.number('delayed_bytes') end

-- When a node should next look at the job's entries; math.huge if it has none.
function delayed.look_at(job)
    if not meta.get('delayed_version') then return math.huge end
    job.delayed_at = job.delayed_at or tonumber((call('ZMSCORE', keys.delays, job.name)[1])) or math.huge
    return job.delayed_at
end

function delayed.set_look_at(job, at)
    if at == delayed.look_at(job) then return end
    job.delayed_at = at
    if at == math.huge then return writes.add('ZREM', keys.delays, job.name) end
    writes.add('ZADD', keys.delays, text.digits(at), job.name)
end

local function bytes_of(job)
    job.delayed_bytes = job.delayed_bytes or tonumber(call('HGET', keys.demands(job.name), 'bytes')) or 0
    return job.delayed_bytes
end

local function account(job, change)
    job.delayed_bytes = math.max(0, bytes_of(job) + change)
    if job.delayed_bytes > 0 then
        writes.gather('HSET', keys.demands(job.name), 'bytes', text.digits(job.delayed_bytes))
    else
        writes.gather('HDEL', keys.demands(job.name), 'bytes')
        delayed.set_look_at(job, math.huge)
    end
    meta.set('delayed_bytes', text.digits(math.max(0, meta.number('delayed_bytes') + change)))
    meta.set('delayed_version', meta.draw())
    feeds.job_changed(job.name)
end

function delayed.add(job, entries)
    local times, demands = keys.delayed(job.name), keys.demands(job.name)
    local bytes, soonest = 0, delayed.look_at(job)
    for _, entry in ipairs(entries) do
        local packed = delayed.pack_id(entry.id)
        writes.gather('ZADD', times, text.digits(entry.at), packed)
        writes.gather('HSET', demands, packed, entry.demand)
        bytes, soonest = bytes + delayed.size_of(entry), math.min(soonest, entry.at)
    end
    delayed.set_look_at(job, soonest)
    account(job, bytes)
end

function delayed.remove(job, entries)
    local times, demands, bytes = keys.delayed(job.name), keys.demands(job.name), 0
    for _, entry in ipairs(entries) do
        writes.gather('ZREM', times, entry.packed)
        writes.gather('HDEL', demands, entry.packed)
        bytes = bytes + delayed.size_of(entry)
    end
    account(job, -bytes)
end

-- The entry with this id when the script began, or nil.
function delayed.find(job, id)
    local packed = meta.get('delayed_version') and string.find(id, '^[1-9]%d*$') and delayed.pack_id(id)
    local at = packed and call('ZMSCORE', keys.delayed(job.name), packed)[1]
    if not at then return nil end
    return { id = id, packed = packed, at = tonumber(at), demand = call('HGET', keys.demands(job.name), packed) }
end

-- The job's first entries when the script began, soonest first. Only those due by `due_by` have their demands.
function delayed.first(job, count, due_by)
    local flat, entries, due = call('ZRANGE', keys.delayed(job.name), 0, count - 1, 'WITHSCORES'), {}, {}
    for i = 1, #flat / 2 do
        entries[i] = { id = delayed.unpack_id(flat[2 * i - 1]), packed = flat[2 * i - 1], at = tonumber(flat[2 * i]) }
        if entries[i].at <= due_by then due[i] = entries[i].packed end
    end
    for i, demand in ipairs(due[1] and call('HMGET', keys.demands(job.name), unpack(due)) or {}) do
        entries[i].demand = demand
    end
    budget.spend(#entries / 4)
    return entries
end

-- The entry as a queued run, and whether its demand could be read.
function delayed.run_of(job, entry)
    local demand = text.decode_object(entry.demand)
    return {
        id = entry.id, job = job.name, cause = 'trigger', outcome = 'queued', waits = true,
        scheduled_at = entry.at, ready_at = entry.at, params = demand and demand.params, key = demand and demand.key,
    }, demand ~= nil
end

-- A run that was called off says nothing about its job, so the job's last outcome stays.
function delayed.cancel(job, entries, reason)
    if not entries[1] then return 0 end
    delayed.remove(job, entries)
    for _, entry in ipairs(entries) do passes.store(job, (delayed.run_of(job, entry)), 'cancelled', reason) end
    budget.spend(4 * #entries)
    return #entries
end

-- Deletes the job's entries and keys, with no record. Redis frees the memory in the background.
function delayed.delete(job)
    if not meta.get('delayed_version') then return writes.add('UNLINK', keys.keyed(job.name)) end
    if bytes_of(job) > 0 then account(job, -bytes_of(job)) end
    delayed.set_look_at(job, math.huge)
    for _, family in ipairs({ keys.delayed, keys.demands, keys.keyed }) do writes.add('UNLINK', family(job.name)) end
end

-- Gives how many there were.
function delayed.cancel_all(job, reason)
    if delayed.look_at(job) == math.huge then return 0 end
    local count = call('ZCARD', keys.delayed(job.name))
    if count <= MOST_RECORDS then return delayed.cancel(job, delayed.first(job, MOST_RECORDS, math.huge), reason) end
    local all = { job = job.name, cause = 'trigger', scheduled_at = delayed.first(job, 1, 0)[1].at, count = count }
    passes.store(job, all, 'cancelled', reason)
    delayed.delete(job)
    return count
end

return delayed
