-- A node's heartbeat: stores its record, clears up after absent nodes, and shows it what to look at.
-- ARGV: those of as_node; its record; the history limit; the time up to which it has looked for
--       overdue cursors, and how many at that time it has seen; how many waiting jobs to skip;
--       the last redefinition that it has seen, or '' at its first heartbeat.
-- Reply: { nodes, drained names, orders, pauses version, 1 if claims are waiting,
--          overdue jobs and cursors, the end of that search, waiting jobs, 1 if alerts are due,
--          roster version, redefined jobs and their digests, the last of those redefinitions }.
local OVERDUE_AFTER, PAGE, KEEP_ABSENT, MOST_NODES = 400, 500, 24 * HOUR, 500

-- If nobody has been heard, Redis itself was away: the others get a moment to come back.
local function forgive_outage()
    local newest = 0
    for _, node in pairs(roster.all()) do newest = math.max(newest, node.seen_at) end
    if now - newest < 3000 then return end
    for holder, node in pairs(roster.all()) do
        if node.state == 'up' and newest - node.seen_at < 2000 then
            node.seen_at = now - SILENT_AFTER + 2000
            roster.save(holder, node)
        end
    end
end

-- Takes the name from its earlier holders, unless one of them is live.
local function take_name()
    for holder, node in pairs(roster.all()) do
        if holder ~= me.holder and node.name == me.name and roster.is_live(node) then return false end
    end
    for holder, node in pairs(roster.all()) do
        if holder ~= me.holder and node.name == me.name and not node.replaced then
            node.replaced = true
            roster.save(holder, node)
        end
    end
    return true
end

local function store_record(record)
    local old = roster.all()[me.holder]
    if old then forgive_outage() end
    local was_named = old and not old.replaced
    if old and old.state == 'dead' then return end
    if not was_named then
        record.replaced = not (record.state == 'up' and take_name()) or nil
        if not record.replaced then event('join', me.name, me.name, record.host) end
    elseif record.state == 'stopped' and old.state ~= 'stopped' then
        event('stop', me.name, me.name)
    end
    record.seen_at, record.joined_at = now, was_named and old.joined_at or record.joined_at or now
    record.table = was_named and old.table or ''
    local took_work = was_named and roster.takes_work(old) or false
    roster.save(me.holder, record)
    if took_work ~= roster.takes_work(record) then roster.changed() end
end

-- Records an absent node's runs as lost once their leases are gone. True if it has none left.
local function sweep(holder, node)
    if node.swept then return true end
    if now < (node.sweep_at or 0) then return false end
    local soonest
    for _, run in ipairs(endings.running(holder)) do
        if not has_budget() then return false end
        if leases.is_held_by(run, holder) then
            soonest = math.min(soonest or 5000, call('PTTL', keys.lease(run.lease)))
        else
            endings.lose(holder, run, 'its node went silent, and its lease ran out')
        end
    end
    node.swept, node.sweep_at = not soonest or nil, soonest and now + soonest
    roster.save(holder, node)
    return node.swept
end

local function remove_node(holder, node)
    roster.all()[holder] = nil
    call('HDEL', keys.nodes, holder)
    call('UNLINK', keys.orders(holder), keys.wake(holder))
    if not node.replaced then
        call('UNLINK', keys.table(node.name), keys.last(node.name))
        call('SREM', keys.drained, node.name)
    end
end

local function clear_up_absent_nodes()
    local count, oldest = 0, nil
    for holder, node in pairs(roster.all()) do
        local is_absent = not roster.is_heard(node) or node.state == 'stopped' or node.state == 'dead'
        if is_absent and contained(sweep, holder, node) == true then
            if node.replaced or now - node.seen_at > KEEP_ABSENT then
                remove_node(holder, node)
            elseif not oldest or node.seen_at < roster.all()[oldest].seen_at then
                oldest = holder
            end
        end
        count = count + 1
    end
    if oldest and count > MOST_NODES then remove_node(oldest, roster.all()[oldest]) end
end

local function raise_overdue(name)
    call('ZREM', keys.overdue, name)
    alerts.raise(jobs.load(name), 'overdue')
end

local function listed_nodes()
    local list = {}
    for holder, node in pairs(roster.all()) do
        if roster.is_heard(node) then
            table.insert(list, holder)
            table.insert(list, encode(node))
        end
    end
    return list
end

local function redefined_since(seen)
    local last, list = meta.last_redefined or '0', {}
    if not seen or tonumber(seen) >= tonumber(last) then return list, last end
    local page = call('ZRANGEBYSCORE', keys.redefined, '(' .. seen, '+inf', 'WITHSCORES', 'LIMIT', 0, PAGE)
    for i = 1, #page, 2 do
        local digest = redis.pcall('HGET', keys.job(page[i]), 'digest')
        list[i], list[i + 1] = page[i], type(digest) == 'string' and digest or ''
    end
    return list, #page == 2 * PAGE and digits(tonumber(page[#page])) or last
end

return as_node(function()
    local record, limit, looked_until, seen_there, skip_waiting = decode(arg()), arg(), arg(), arg(), arg()
    local redefined, last_redefined = redefined_since(optional_arg())
    write_even_if_full()
    store_record(record)
    if meta.history_limit ~= limit then set_meta('history_limit', limit) end
    outputs.trim_namespace()
    if not recovering() then
        clear_up_absent_nodes()
        for _, name in ipairs(call('ZRANGEBYSCORE', keys.overdue, '-inf', now, 'LIMIT', 0, 100)) do
            contained(raise_overdue, name)
        end
    end
    return {
        listed_nodes(), call('SMEMBERS', keys.drained), call('HGETALL', keys.orders(me.holder)),
        meta.pauses_version, recovering() and 1 or 0,
        call('ZRANGEBYSCORE', keys.cursors, looked_until, now - OVERDUE_AFTER, 'WITHSCORES', 'LIMIT', seen_there, PAGE),
        now - OVERDUE_AFTER,
        call('ZRANGEBYSCORE', keys.waiting, '-inf', now + 1000, 'WITHSCORES', 'LIMIT', skip_waiting, PAGE),
        call('ZCOUNT', keys.alerts, '-inf', now),
        meta.roster_version or '', redefined, last_redefined,
    }
end)
