-- The namespace's nodes, and which of them can take a job.
--
-- The hash `nodes` has a JSON record for each holder, with the fields of `solocron help nodes` and these:
--   state      up, stopping, stopped, or dead if its guard said so
--   replaced   a later process has taken its name
--   table      a fingerprint of its job table: empty at first, and starting with "~" while the table changes
--   notify     the address of each [cluster] target -> its events
-- A node is live while it is up, is not replaced, and was seen in the last 5 s. It is eligible for a job while it is
-- live, has a table, is not drained, and has the digest in force.
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local text = require 'lib.text'
local writes = require 'lib.writes'

local roster = { SILENT_AFTER = 5000 }

local call, now = commands.call, clock.now

local function parse(json)
    local node = text.decode_object(json)
    if not node or type(node.name) ~= 'string' or type(node.seen_at) ~= 'number' then return nil end
    node.table, node.joined_at = tostring(node.table or ''), tonumber(node.joined_at) or node.seen_at
    node.running, node.slots = tonumber(node.running) or 0, tonumber(node.slots) or 0
    return node
end

local nodes, has_all = {}, false

-- Holder → record.
function roster.all()
    if not has_all then
        for holder, json in pairs(commands.read_hash(keys.nodes)) do nodes[holder] = nodes[holder] or parse(json) end
        has_all = true
    end
    return nodes
end

function roster.find(holder)
    if not has_all and not nodes[holder] then nodes[holder] = parse(call('HGET', keys.nodes, holder)) end
    return nodes[holder]
end

function roster.save(holder, node)
    nodes[holder] = node
    writes.gather('HSET', keys.nodes, holder, cjson.encode(node))
end

function roster.remove(holder)
    roster.all()[holder] = nil
    writes.gather('HDEL', keys.nodes, holder)
    writes.add('UNLINK', keys.orders(holder), keys.wake(holder))
end

function roster.is_heard(node) return now - node.seen_at < roster.SILENT_AFTER end

function roster.is_live(node) return node.state == 'up' and not node.replaced and roster.is_heard(node) end

-- Whether it may still have runs going.
function roster.is_active(node) return node.state == 'up' or node.state == 'stopping' end

function roster.is_absent(node) return not (roster.is_heard(node) and roster.is_active(node)) end

function roster.is_earlier_release(node) return string.find(tostring(node.version), '^0%.1%.') ~= nil end

-- A node of release 0.1 that is present, or nil.
function roster.earlier_release_node()
    for _, node in pairs(roster.all()) do
        if roster.is_earlier_release(node) and not roster.is_absent(node) then return node end
    end
end

local drained
function roster.is_drained(name)
    if not drained then
        drained = {}
        for _, each in ipairs(call('SMEMBERS', keys.drained)) do drained[each] = true end
    end
    return drained[name]
end

function roster.takes_work(node)
    return node and roster.is_live(node) and node.table ~= '' and not roster.is_drained(node.name)
end

-- The nodes that take work and have the job, by name: { holder, node, digest }.
function roster.having(job_name)
    local found, by_table = {}, {}
    for holder, node in pairs(roster.all()) do
        if roster.takes_work(node) then
            if by_table[node.table] == nil then by_table[node.table] = call('HGET', keys.table(node.name), job_name) end
            local digest = by_table[node.table]
            if digest and string.sub(digest, 1, 1) ~= '!' then
                found[#found + 1] = { holder = holder, node = node, digest = digest }
            end
        end
    end
    table.sort(found, function(a, b) return a.node.name < b.node.name end)
    return found
end

-- Those of them that have the definition in force.
function roster.eligible(job)
    if not job.eligible then
        job.eligible = {}
        for _, candidate in ipairs(roster.having(job.name)) do
            if candidate.digest == job.digest then table.insert(job.eligible, candidate) end
        end
    end
    return job.eligible
end

function roster.is_eligible(job, name)
    for _, candidate in ipairs(roster.eligible(job)) do
        if candidate.node.name == name then return true end
    end
    return false
end

local woken = {}
-- Has a node look at a job's queue or, with no job, send a heartbeat at once. Only a hint:
-- its next heartbeat would show it the same.
function roster.wake(holder, job_name)
    local key, hint = keys.wake(holder), job_name or ''
    if woken[key .. hint] then return end
    woken[key .. hint] = true
    writes.gather('RPUSH', key, hint)
    if not woken[holder] then
        woken[holder] = true
        writes.add('LTRIM', key, '-1000', '-1')
        writes.add('PEXPIRE', key, '10000')
    end
end

function roster.wake_all()
    for holder, node in pairs(roster.all()) do
        if roster.is_heard(node) and roster.is_active(node) then roster.wake(holder) end
    end
end

local raised = {}
-- Changes a field of `meta` that heartbeats compare with what they last saw, and asks for heartbeats.
function roster.broadcast(version_field)
    if raised[version_field] then return end
    raised[version_field] = true
    meta.set(version_field, meta.draw())
    roster.wake_all()
end

-- Makes sure that the calling node is swept if it goes silent, before it is given a run. A node that was
-- swept has been silent and had no runs, so nobody would look at it again.
function roster.watch_caller()
    local node = roster.find(caller.holder)
    if not node then
        -- Its next heartbeat fills this in, and takes its name back.
        roster.save(caller.holder, {
            name = caller.name, state = 'stopping', replaced = true, table = '', seen_at = now, joined_at = now,
            running = 0, slots = 0,
        })
    elseif node.swept then
        node.swept = nil
        roster.save(caller.holder, node)
    end
end

-- Whether the calling node may start runs. It may be silent: this request shows that it is alive.
function roster.admit_caller()
    local node = roster.find(caller.holder)
    if not node or node.state ~= 'up' or node.replaced or roster.is_drained(caller.name) then return false end
    roster.watch_caller()
    return true
end

return roster
