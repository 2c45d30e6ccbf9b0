-- The parts of a firing: one for each shard, or for each node with run_on = "all".
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local roster = require 'lib.roster'
local run_keys = require_on_use 'lib.run_keys'
local text = require 'lib.text'
local writes = require 'lib.writes'

local parts = {}

-- The runs of a firing, one a part. With run_on = "all", nodes that joined after `at` have none.
function parts.split(job, firing, at)
    local policy, runs = job.policy, {}
    if policy.all then
        for _, candidate in ipairs(roster.eligible(job)) do
            local name = candidate.node.name
            if candidate.node.joined_at <= at then table.insert(runs, { part = name, pin = name }) end
        end
    elseif policy.shards then
        for shard = 0, policy.shards - 1 do table.insert(runs, { part = text.digits(shard), shard = shard }) end
    else
        return { firing }
    end
    -- A firing that has been shown with an id leaves that to its first part.
    local id = firing.id or meta.draw()
    for i, run in ipairs(runs) do
        for field, value in pairs(firing) do run[field] = run[field] or value end
        run.firing, run.parts, run.id = id, #runs, i == 1 and firing.id or nil
    end
    return runs
end

local settled = {}
-- Notes a part's final outcome. True if it was the firing's last, and all have succeeded.
function parts.settle(run)
    local key = keys.parts(run.firing)
    local outcomes = settled[key] or commands.read_hash(key)
    settled[key], outcomes[run.part] = outcomes, run.outcome
    local count, have_all_succeeded = 0, true
    for _, outcome in pairs(outcomes) do
        count, have_all_succeeded = count + 1, have_all_succeeded and outcome == 'succeeded'
    end
    if count < run.parts then
        writes.add('HSET', key, run.part, run.outcome)
        writes.add('PEXPIRE', key, clock.WEEK)
        return false
    end
    settled[key] = {}
    writes.add('UNLINK', key)
    if run.key then run_keys.release(run) end
    return have_all_succeeded
end

-- Has a firing wait for one of its parts again, and sets the run's `parts`. `outcomes` is part → the latest outcome
-- on record. A part with no record has succeeded, since only such records go early.
function parts.reopen(job, run, outcomes)
    local key, shards = keys.parts(run.firing), job.policy.shards
    local stored, all = commands.read_hash(key), shards and {} or outcomes
    for shard = 0, (shards or 0) - 1 do all[text.digits(shard)] = outcomes[text.digits(shard)] or 'succeeded' end
    for part, outcome in pairs(shards and {} or stored) do all[part] = outcome end
    all[run.part], run.parts = 'queued', 0
    for part, outcome in pairs(all) do
        run.parts = run.parts + 1
        local is_final = outcome ~= 'queued' and outcome ~= 'running'
        if is_final and not next(stored) then writes.gather('HSET', key, part, outcome) end
    end
    writes.add('HDEL', key, run.part)
    writes.add('PEXPIRE', key, clock.WEEK)
end

return parts
