-- A node's heartbeat: stores its record, ends the runs of absent nodes, and shows it what to look at.
--
-- Arguments: those of node_request; the node's record; the history limit; the time up to which it has looked
--   for overdue cursors, and how many at that time it has seen; how many waiting jobs to skip; the last
--   redefinition that it has seen, or '' at its first heartbeat; '1' to look for a command that Redis denies.
-- Outcome: the list at the end of this file. A node whose name another live node has is marked `replaced` in
--   it. A node that its guard has reported dead stays so.
-- Writes: the roster and its events; `lost` records for the runs of absent nodes, and what follows from them;
--   alerts for overdue jobs and silent nodes; and deletes the oldest output if the namespace has too much. While
--   recovery holds claims, or Redis denies a command, it writes only the roster.
local absences = require 'lib.absences'
local alerts = require_on_use 'lib.alerts'
local arguments = require 'lib.arguments'
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local cluster_alerts = require_on_use 'lib.cluster_alerts'
local commands = require 'lib.commands'
local feeds = require 'lib.feeds'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local node_request = require 'lib.node_request'
local older_nodes = require 'lib.older_nodes'
local outputs = require 'lib.outputs'
local permissions = require 'lib.permissions'
local receipts = require_on_use 'lib.receipts'
local recovery = require 'lib.recovery'
local roster = require 'lib.roster'
local steps = require_on_use 'lib.steps'
local text = require 'lib.text'
local writes = require 'lib.writes'

local call, now = commands.call, clock.now
local OVERDUE_AFTER, SOON, PAGE = 400, 2000, 500

-- Takes the name from its earlier holders, unless one of them is live. Also gives whether it had none.
local function take_name()
    local earlier = {}
    for holder, node in pairs(roster.all()) do
        if holder ~= caller.holder and node.name == caller.name and not node.replaced then
            if roster.is_live(node) then return false end
            earlier[holder] = node
        end
    end
    for holder, node in pairs(earlier) do
        node.replaced, node.has_handed_over = true, true
        roster.save(holder, node)
    end
    return true, not next(earlier)
end

local function ask_for_name(record)
    local has_name, is_new = false, false
    if record.state == 'up' then has_name, is_new = take_name() end
    record.replaced, record.has_new_name = not has_name or nil, is_new or nil
    if has_name then feeds.event('join', caller.name, caller.name, record.host) end
end

local function sign_off(old)
    receipts.discard(caller.holder)
    if old and old.state ~= 'stopped' and (not old.replaced or old.has_handed_over) then
        feeds.event('stop', caller.name, caller.name)
    end
end

local function store_record(record)
    local old = roster.all()[caller.holder]
    if old then absences.forgive_outage() end
    if old and old.state == 'dead' then return end
    local had_name = old and not old.replaced
    if old then record.has_new_name, record.has_handed_over = old.has_new_name, old.has_handed_over end
    if not had_name then ask_for_name(record) end
    if record.state == 'stopped' then sign_off(old) end
    record.seen_at, record.joined_at = now, had_name and old.joined_at or record.joined_at or now
    record.table = had_name and old.table or ''
    local took_work = had_name and roster.takes_work(old) or false
    roster.save(caller.holder, record)
    if took_work ~= roster.takes_work(record) then roster.broadcast('roster_version') end
end

-- True if it raised any.
local function raise_overdue_alerts()
    local names = call('ZRANGEBYSCORE', keys.overdue, '-inf', now, 'LIMIT', 0, 100)
    for _, name in ipairs(names) do
        writes.gather('ZREM', keys.overdue, name)
        steps.for_job(name, alerts.raise, 'overdue')
    end
    return #names > 0
end

local function heard_nodes()
    local list = {}
    for holder, node in pairs(roster.all()) do
        if roster.is_heard(node) then
            table.insert(list, holder)
            table.insert(list, cjson.encode(node))
        end
    end
    return list
end

local function digest_of(job) return job.digest or '' end

-- A page of jobs and their digests, and where the next page begins.
local function redefined_since(seen)
    local last, list = meta.get('last_redefined') or '0', {}
    if not seen or tonumber(seen) >= tonumber(last) then return list, last end
    local page = call('ZRANGEBYSCORE', keys.redefined, '(' .. seen, '+inf', 'WITHSCORES', 'LIMIT', 0, PAGE)
    for i = 1, #page, 2 do
        local digest = steps.for_job(page[i], digest_of)
        list[i], list[i + 1] = page[i], digest ~= steps.BROKEN and digest or ''
    end
    return list, #page == 2 * PAGE and text.digits(tonumber(page[#page])) or last
end

-- Empty if no run was ever delayed. Else a number that changes with the delayed runs; and a page of the jobs that
-- have one due soon, each with its time.
local function delayed_runs(skip)
    local version = meta.get('delayed_version')
    if not version then return {} end
    return { version, call('ZRANGEBYSCORE', keys.delays, '-inf', now + SOON, 'WITHSCORES', 'LIMIT', skip, PAGE) }
end

local function is_examining_due()
    return now >= meta.number('examine_after') and (now >= meta.number('patrol_at') or
        meta.number('sweep_hurries') == 1 or call('ZCOUNT', keys.suspects, '-inf', now) > 0)
end

return node_request.run(function()
    local record, history_limit, looked_until, seen_there, skip_waiting = arguments.take(5)
    local redefined, last_redefined = redefined_since(arguments.optional())
    local denied_command, denial
    if arguments.flag() then denied_command, denial = permissions.any_objection() end

    record = cjson.decode(record)
    local has_cluster_targets = record.notify ~= nil
    store_record(record)
    if meta.get('history_limit') ~= history_limit then meta.set('history_limit', history_limit) end
    older_nodes.review()
    local has_new_alerts = false
    if not denied_command and not recovery.holds_claims() then
        outputs.trim_namespace()
        absences.clear_up()
        has_new_alerts = raise_overdue_alerts()
        if has_cluster_targets then has_new_alerts = cluster_alerts.watch_nodes() or has_new_alerts end
    end

    return {
        heard_nodes(), -- holders and records, in turn
        call('SMEMBERS', keys.drained),
        call('HGETALL', keys.orders(caller.holder)), -- run ids to cancel and why, in turn
        meta.get('pauses_version') or '',
        recovery.holds_claims() and 1 or 0,
        -- A page of overdue jobs and their cursors, and the end of that search.
        call('ZRANGEBYSCORE', keys.cursors, looked_until, now - OVERDUE_AFTER, 'WITHSCORES', 'LIMIT', seen_there, PAGE),
        now - OVERDUE_AFTER,
        -- A page of jobs with queued runs, and when to look at them.
        call('ZRANGEBYSCORE', keys.waiting, '-inf', now + 1000, 'WITHSCORES', 'LIMIT', skip_waiting, PAGE),
        has_new_alerts and 1 or call('ZCOUNT', keys.alerts, '-inf', now), -- above 0 if alerts are due
        meta.get('roster_version') or '',
        redefined,
        last_redefined,
        call('EXISTS', keys.waiting), -- 1 if any run was queued when the script began
        meta.get('cancels_version') or '',
        { denied_command, denial }, -- empty, or a command that Redis would refuse and why
        now,
        now >= meta.number('tidy_at') and 1 or 0, -- 1 if node/tidy.lua is due
        is_examining_due() and 1 or 0, -- the same for node/examine.lua
        delayed_runs(skip_waiting),
    }
end)
