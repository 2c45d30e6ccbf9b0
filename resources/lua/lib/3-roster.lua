-- The namespace's nodes, and which of them can take a job.
local SILENT_AFTER = 5000
local roster = {}

local node_records
-- Holder → record.
function roster.all()
    if not node_records then
        node_records = {}
        for holder, json in pairs(read_hash(keys.nodes)) do
            local node = decode_object(json)
            if node and type(node.name) == 'string' and type(node.seen_at) == 'number' then
                node.table, node.joined_at = tostring(node.table or ''), tonumber(node.joined_at) or node.seen_at
                node.running, node.slots = tonumber(node.running) or 0, tonumber(node.slots) or 0
                node_records[holder] = node
            end
        end
    end
    return node_records
end

function roster.save(holder, node)
    roster.all()[holder] = node
    call('HSET', keys.nodes, holder, encode(node))
end

function roster.is_heard(node) return now - node.seen_at < SILENT_AFTER end

function roster.is_live(node) return node.state == 'up' and not node.replaced and roster.is_heard(node) end

local drained_names
function roster.is_drained(name)
    if not drained_names then
        drained_names = {}
        for _, drained in ipairs(call('SMEMBERS', keys.drained)) do drained_names[drained] = true end
    end
    return drained_names[name]
end

function roster.takes_work(node)
    return node and roster.is_live(node) and node.table ~= '' and not roster.is_drained(node.name)
end

-- The nodes that take work and have the job, by name: { holder, node, digest }.
function roster.offering(job_name)
    local offers, by_table = {}, {}
    for holder, node in pairs(roster.all()) do
        if roster.takes_work(node) then
            if by_table[node.table] == nil then
                by_table[node.table] = call('HGET', keys.table(node.name), job_name)
            end
            local digest = by_table[node.table]
            if digest and string.sub(digest, 1, 1) ~= '!' then
                offers[#offers + 1] = { holder = holder, node = node, digest = digest }
            end
        end
    end
    table.sort(offers, function(a, b) return a.node.name < b.node.name end)
    return offers
end

-- Those of them that have the definition in force.
function roster.eligible(job)
    if not job.eligible then
        job.eligible = {}
        for _, offer in ipairs(roster.offering(job.name)) do
            if offer.digest == job.digest then table.insert(job.eligible, offer) end
        end
    end
    return job.eligible
end

local woken = {}
-- Has a node look at a job's queue or, with no job, send a heartbeat at once. Only a hint:
-- its next heartbeat would show it the same.
function roster.wake(holder, job_name)
    local key, hint = keys.wake(holder), job_name or ''
    if woken[key .. hint] then return end
    woken[key .. hint] = true
    if call('RPUSH', key, hint) > 1000 then call('LTRIM', key, -1000, -1) end
    call('PEXPIRE', key, 10000)
end

function roster.wake_all()
    for holder, node in pairs(roster.all()) do
        if roster.is_heard(node) and (node.state == 'up' or node.state == 'stopping') then roster.wake(holder) end
    end
end

-- Who takes work has changed. The version shows that even to a node that finds the roster as it last saw it.
function roster.changed()
    set_meta('roster_version', draw())
    roster.wake_all()
end

-- Redis may have forgotten firings that a node claimed, so they are in doubt, and claims wait,
-- until every node that was alive has reported back.
function roster.review_recovery()
    local pending = false
    for _, reported in ipairs(call('HVALS', keys.expected)) do pending = pending or reported == '0' end
    local changed_at = tonumber(meta.changed_at)
    set_meta('recovery_until', pending and changed_at + 5000 or meta.settle_until)
    set_meta('doubt_until', pending and changed_at or meta.doubt_before)
end

-- Whether the calling node may start runs. It may be silent: this call shows that it is alive.
function roster.may_claim()
    local node = decode_object(call('HGET', keys.nodes, me.holder))
    return node and node.state == 'up' and not node.replaced and call('SISMEMBER', keys.drained, me.name) == 0
end
