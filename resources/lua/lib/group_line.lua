-- The order in which a group's runs get its places. A run waits in its job's queue; the line has each job with a
-- run that only the group holds back, by how long that run has waited.
--
-- The line decides only fairness, and lib/group_places.lua the limit. So an entry is checked against its queue
-- before it holds anything back, and a job that is missing from the line joins it at its next node/take.lua.
--
-- `line:<group>` scores each job by the microsecond since which it has waited. If the nodes of the first are all full,
-- its place is kept for 2.5 s, and `turn:<group>` is "<job> <its score> <since when>".
local budget = require 'lib.budget'
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local group_places = require 'lib.group_places'
local jobs = require 'lib.jobs'
local keys = require 'lib.keys'
local pauses = require 'lib.pauses'
local queue = require 'lib.queue'
local records = require 'lib.records'
local roster = require 'lib.roster'
local starts = require 'lib.starts'
local steps = require 'lib.steps'
local suspects = require 'lib.suspects'
local text = require 'lib.text'
local writes = require 'lib.writes'

local group_line = {}

local now, PAGE = clock.now, 50
-- How long a free place is kept for the first in line. A node with a free slot looks at each queue every second.
local PATIENCE, TURN_LIFETIME = 2500, 60000
-- A job that waits this long may be stuck behind slow runs, with nothing written under its own keys.
local JUDGED_AFTER = 10000

local lines = {}

-- What this script knows of a line:
--   since       job → its score, or false if it is not in line
--   read, last  how many stored entries have been read, and the score up to which that is all of them
--   checked     job → { job, run, since }, where `since` is known to be right
--   turn        the value of the key `turn`, once it has been read
local function line_of(group)
    lines[group] = lines[group] or { group = group, since = {}, read = 0, last = -1, checked = {} }
    return lines[group]
end

local function read_more(line)
    local page = commands.call('ZRANGE', keys.line(line.group), line.read, line.read + PAGE - 1, 'WITHSCORES')
    for i = 1, #page, 2 do
        if line.since[page[i]] == nil then line.since[page[i]] = tonumber(page[i + 1]) end
    end
    line.read, line.last = line.read + PAGE, #page == 2 * PAGE and tonumber(page[#page]) or math.huge
end

local function place_in_line(line, name, since)
    if line.read == 0 then read_more(line) end
    local known = line.since[name]
    if known == since or (known == nil and not since and line.last == math.huge) then return end
    line.since[name] = since
    if since then
        writes.gather('ZADD', keys.line(line.group), text.digits(since), name)
        if not known then suspects.mark(name, now + JUDGED_AFTER) end
    else
        writes.gather('ZREM', keys.line(line.group), name)
    end
end

-- In microseconds; the run's id orders those of one millisecond. A backfill's runs are all as old as each other,
-- so each waits only from the end of the one before, and other jobs get turns in between.
local function waiting_since(job, run)
    local from = run.ready_at or now
    if records.is_backfill(run) then
        from = math.max(from, (text.decode_object(jobs.get(job, 'last')) or {}).finished_at or 0)
    end
    return from * 1000 + tonumber(string.sub(run.id or '999', -3))
end

local function takers_of(job, run)
    if not run.pin then return roster.eligible(job) end
    for _, candidate in ipairs(roster.eligible(job)) do
        if candidate.node.name == run.pin then return { candidate } end
    end
    return {}
end

-- The job's first run that could start now, were it not for the group.
local function first_ready(job, group)
    if job.queued == 0 or not group_places.is_member(job, group) then return false end
    local is_paused, is_blocked = pauses.is_paused(job), {}
    for _, entry in ipairs(queue.page(job, 1)) do
        local run = entry.run
        local part, may_start = run.part or '', not entry.gone and (run.forced or not is_paused)
        if may_start and not is_blocked[part] and run.ready_at <= now then
            if (run.not_before or now) > now or starts.obstacles(job, run) then
                is_blocked[part] = true
            elseif takers_of(job, run)[1] then
                return { job = job, run = run, since = waiting_since(job, run) }
            end
        end
    end
    return false
end

local function check_entry(line, name)
    local ready = steps.for_job(name, first_ready, line.group)
    line.checked[name] = ready ~= steps.BROKEN and ready or nil
    place_in_line(line, name, line.checked[name] and ready.since or false)
end

local function lowest_known(line, except)
    local lowest, lowest_since = nil, math.huge
    for name, since in pairs(line.since) do
        if since and name ~= except and (since < lowest_since or (since == lowest_since and name < lowest)) then
            lowest, lowest_since = name, since
        end
    end
    return lowest, lowest_since
end

-- The first in line of those that have waited since before `limit`, as { job, run, since }. Nil if there is none,
-- and false if there was no time to find out.
local function first_in_line(line, limit, except)
    repeat
        local name, since = lowest_known(line, except)
        if math.min(since, limit) > line.last then
            read_more(line)
        elseif since >= limit then
            return nil
        elseif line.checked[name] then
            return line.checked[name]
        else
            check_entry(line, name)
        end
        budget.spend(2)
    until budget.left < -PAGE
    return false
end

local function has_free_slot(candidate)
    if candidate.holder == caller.holder then return caller.free_slots ~= 0 end
    return candidate.node.running < candidate.node.slots
end

local function takers_with_slots(first)
    local found = {}
    for _, candidate in ipairs(takers_of(first.job, first.run)) do
        if has_free_slot(candidate) then found[#found + 1] = candidate end
    end
    return found
end

-- Wakes one node with a free slot, and the one that has the first chance. A node's record may be a second old, so
-- if all seem full, it wakes them all.
local function wake_for(first)
    local free = takers_with_slots(first)
    local chosen = free[1] and free[tonumber(string.sub(redis.sha1hex(first.run.id), 1, 6), 16) % #free + 1]
    for _, candidate in ipairs(takers_of(first.job, first.run)) do
        if not chosen or candidate.holder == chosen.holder or candidate.node.name == first.run.prefer then
            roster.wake(candidate.holder, first.job.name)
        end
    end
end

local function stored_turn(line)
    if line.turn == nil then line.turn = commands.call('GET', keys.turn(line.group)) end
    return line.turn
end

-- Keeps a free place for the first in line. False if it has been kept too long: no node has a slot for that run.
local function offer_turn(line, first)
    local waiter = first.job.name .. ' ' .. text.digits(first.since)
    local offered_to, offered_at = string.match(stored_turn(line) or '', '^(%S+ %d+) (%d+)$')
    if offered_to == waiter then return now < tonumber(offered_at) + PATIENCE end
    line.turn = waiter .. ' ' .. text.digits(now)
    writes.add('SET', keys.turn(line.group), line.turn, 'PX', TURN_LIFETIME)
    wake_for(first)
    return true
end

-- Whether the run may have a place now: one is free, and no other job's run has waited longer.
function group_line.admits(job, run)
    return group_places.has_room(job) and
        first_in_line(line_of(job.policy.group), waiting_since(job, run), job.name) == nil
end

-- Puts the job where it belongs in the line and, if a place is free, has a node come for the first in line. A job
-- that does not use its turn leaves the line, as do those behind it whose nodes are full. Each comes back, as old as
-- it was, when a node has a slot for it.
function group_line.move_on(job)
    local line = line_of(job.policy.group)
    check_entry(line, job.name)
    local first = group_places.has_room(job) and first_in_line(line, math.huge)
    while first and not offer_turn(line, first) do
        repeat
            place_in_line(line, first.job.name, false)
            first = first_in_line(line, math.huge)
        until not first or takers_with_slots(first)[1]
    end
    if not first and stored_turn(line) then
        line.turn = false
        writes.add('DEL', keys.turn(line.group))
    end
end

-- For a run that no longer has its lease. Its job may have changed groups since it started.
function group_line.run_ended(job, run)
    if run.group then group_places.release(run.group, run) end
    if not job.policy.group then return end
    group_places.release(job.policy.group, run)
    group_line.move_on(job)
end

-- Why a run waits, or was missed.
function group_line.reason(job) return 'the group ' .. job.policy.group .. ' had no place for it' end

return group_line
