-- The records of the runs that each node process holds, and the orders to cancel them.
local commands = require 'lib.commands'
local keys = require 'lib.keys'
local leases = require 'lib.leases'
local roster = require 'lib.roster'
local text = require 'lib.text'
local writes = require 'lib.writes'

local running = {}

local call = commands.call

local key_of = text.remembering(keys.running)

-- In turn, the runs that this script has started and their holders.
local added, count = {}, 0

function running.add(holder, run, json)
    count = count + 2
    added[count - 1], added[count] = run, holder
    writes.gather('HSET', key_of[holder], run.id, json)
end

-- The run as it was stored when the script began, or nil.
function running.find(holder, id) return text.decode_object(call('HGET', key_of[holder], id)) end

local has_orders = {}
-- Removes a run's record. True if it had been ordered to cancel.
function running.remove(holder, id)
    writes.gather('HDEL', key_of[holder], id)
    if has_orders[holder] == nil then has_orders[holder] = call('EXISTS', keys.orders(holder)) == 1 end
    if not has_orders[holder] or call('HEXISTS', keys.orders(holder), id) == 0 then return false end
    writes.gather('HDEL', keys.orders(holder), id)
    return true
end

function running.order_cancel(holder, id, reason)
    writes.gather('HSET', keys.orders(holder), id, reason)
    roster.wake(holder)
end

local stored = {}
-- A holder's runs when the script began, oldest first. Anything else in that hash is deleted.
function running.of_holder(holder)
    if stored[holder] then return stored[holder] end
    local runs = {}
    for id, json in pairs(commands.read_hash(key_of[holder])) do
        local run = text.decode_object(json)
        if run and run.id == id and type(run.job) == 'string' and run.lease and run.token and run.node then
            table.insert(runs, run)
        else
            writes.gather('HDEL', key_of[holder], id)
        end
    end
    table.sort(runs, function(a, b) return a.id < b.id end)
    stored[holder] = runs
    return runs
end

local by_job
local function index_by_job()
    by_job = {}
    for holder, node in pairs(roster.all()) do
        for _, run in ipairs(node.swept and {} or running.of_holder(holder)) do
            by_job[run.job] = by_job[run.job] or {}
            table.insert(by_job[run.job], { run = run, holder = holder })
        end
    end
end

-- The job's runs that hold their leases. It reads every node's runs, so it is for rare cases.
function running.of_job(name)
    if not by_job then index_by_job() end
    local found = {}
    local function consider(run, holder)
        if run.job == name and leases.is_held_by(run, holder) then found[#found + 1] = run end
    end
    for _, each in ipairs(by_job[name] or {}) do consider(each.run, each.holder) end
    for i = 1, count, 2 do consider(added[i], added[i + 1]) end
    return found
end

return running
