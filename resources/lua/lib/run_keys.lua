-- The keys that triggers give to runs. `keyed:<job>` has each key that may be in use, with the id of the trigger
-- that took it. A key counts only while a run with it can be found, so one that a script of release 0.1 has
-- left behind holds up nothing.
local budget = require 'lib.budget'
local commands = require 'lib.commands'
local delayed = require 'lib.delayed'
local keys = require 'lib.keys'
local roster = require_on_use 'lib.roster'
local writes = require 'lib.writes'

local run_keys = {}

local call = commands.call

-- The same for all parts and attempts.
local function owner_of(run) return run.rerun or run.firing or run.id end

function run_keys.take(job_name, key, id) writes.gather('HSET', keys.keyed(job_name), key, delayed.pack_id(id)) end

-- For a run that a node puts back after a loss of data. A trigger that has taken the key since keeps it.
function run_keys.take_back(run)
    if call('HEXISTS', keys.keyed(run.job), run.key) == 0 then run_keys.take(run.job, run.key, owner_of(run)) end
end

-- For a run after which no part or attempt is left.
function run_keys.release(run)
    local keyed = keys.keyed(run.job)
    if call('HGET', keyed, run.key) == delayed.pack_id(owner_of(run)) then writes.gather('HDEL', keyed, run.key) end
end

-- The job's queued records, and then each node's running ones, as lists of JSON.
local function unfinished_records(job)
    if not job.unfinished then
        job.unfinished = { { records = job.queued > 0 and call('ZRANGE', keys.queue(job.name), 0, -1) or {} } }
        for holder, node in pairs(roster.all()) do
            if not node.swept then
                table.insert(job.unfinished, { holder = holder, records = call('HVALS', keys.running(holder)) })
            end
        end
    end
    return job.unfinished
end

-- The runs that had the key when the script began. Each is { run } with `entry` if it is delayed, `json` if it is
-- queued or running, and `holder` if it is running.
function run_keys.holders(job, key)
    local packed = call('HGET', keys.keyed(job.name), key)
    if not packed then return {} end
    local entry = delayed.find(job, delayed.unpack_id(packed))
    if entry then return { { run = (delayed.run_of(job, entry)), entry = entry } } end

    local found, sign = {}, '"key":' .. cjson.encode(key)
    for _, place in ipairs(unfinished_records(job)) do
        for _, json in ipairs(place.records) do
            local run = string.find(json, sign, 1, true) and cjson.decode(json)
            if run and run.job == job.name and run.key == key then
                table.insert(found, { run = run, json = json, holder = place.holder })
            end
        end
        budget.spend(#place.records / 10)
    end
    return found
end

return run_keys
