-- Keeps retired jobs within bounds, and finds those that should be retired. Each function that takes a step says
-- whether there was one to take.
--
-- One goes after 30 days. The oldest go sooner while there are more than the nodes have ever had jobs at once, or than
-- 100 if that is more; in their first minute, three times as many can stay. Once no longer parked, they also go while
-- the limit has no room for 100 records a job. Their output alone goes after a minute, if output is 90% full.
local budget = require 'lib.budget'
local caller = require 'lib.caller'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local delayed = require_on_use 'lib.delayed'
local feeds = require 'lib.feeds'
local history_limit = require 'lib.history_limit'
local jobs = require_on_use 'lib.jobs'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local outputs = require 'lib.outputs'
local removal = require_on_use 'lib.removal'
local retirement = require 'lib.retirement'
local roster = require 'lib.roster'
local running = require_on_use 'lib.running'
local steps = require_on_use 'lib.steps'
local tables = require 'lib.tables'
local writes = require 'lib.writes'

local retired_jobs = {}

local call, now = commands.call, clock.now
local PAGE, KEPT_FOR, LEAST_KEPT, LEEWAY = 300, 30 * clock.DAY, 100, 3
local USUAL_RECORDS, NEARLY_FULL = 100, 0.9

-- Notes how many jobs the live nodes have, which share the limit on history; and the most that they ever had.
function retired_jobs.count_served()
    local sum, largest = 0, 0
    for _, node in ipairs(tables.distinct(roster.is_live)) do
        local count = call('HLEN', keys.table(node.name))
        sum, largest = sum + count, math.max(largest, count)
    end
    local served = math.max(largest, math.min(sum, call('SCARD', keys.jobs) - call('ZCARD', keys.retired)))
    meta.set('served', served)
    meta.set('most_served', math.max(served, meta.number('most_served')))
end

-- Runs a step for each job. One with odd data leaves the sorted set, so that it holds up no other.
local function for_each(key, names, step)
    for _, name in ipairs(names) do
        if budget.left > 0 and steps.for_job(name, step) == steps.BROKEN then writes.gather('ZREM', key, name) end
    end
    return #names > 0
end

function retired_jobs.end_parking()
    return for_each(keys.parked, call('ZRANGEBYSCORE', keys.parked, '-inf', now, 'LIMIT', 0, PAGE), retirement.settle)
end

local function count_retired_by(time) return call('ZCOUNT', keys.retired, '-inf', time) end

-- How many of the oldest must go: those of a month ago, and those beyond the most jobs that the nodes ever had
-- at once. Jobs that have only just retired may come back, so a few times as many of those can stay.
local function count_too_many(settled)
    local count, most = call('ZCARD', keys.retired), math.max(LEAST_KEPT, meta.number('most_served'))
    return math.max(count_retired_by(now - KEPT_FOR), math.min(count - most, settled), count - LEEWAY * most)
end

-- How many of the oldest keep the live jobs from each having the default keep_runs.
local function count_in_the_way()
    if meta.number('served') == 0 then return 0 end
    return meta.number('served') + call('ZCARD', keys.retired) - math.floor(history_limit.records() / USUAL_RECORDS)
end

-- `is_in_use` if a node is about to bring it back. Gives whether it has deleted anything, and whether all.
local function delete(job, is_in_use, may_spare)
    if not job.retired then
        -- A node of release 0.1 has brought it back, or has deleted it.
        writes.gather('ZREM', keys.retired, job.name)
    elseif is_in_use or running.of_job(job.name)[1] or (may_spare and jobs.parking(job)) then
        writes.gather('ZADD', keys.retired, now, job.name)
    else
        return true, removal.delete(job)
    end
end

function retired_jobs.delete_oldest()
    local settled = count_retired_by(now - retirement.REMOVED)
    local too_many = count_too_many(settled)
    local wanted = math.min(math.max(too_many, math.min(count_in_the_way(), settled)), PAGE)
    if wanted <= 0 then return false end
    local names, place, has_stepped, deleted = call('ZRANGE', keys.retired, 0, wanted - 1), 0, false, {}
    local in_tables = tables.find_elsewhere(names)
    for_each(keys.retired, names, function(job)
        place = place + 1
        local has_begun, is_done = delete(job, in_tables[job.name], place > too_many)
        has_stepped = has_stepped or has_begun
        if is_done then table.insert(deleted, job.name) end
    end)
    if deleted[1] then
        feeds.event('forget', deleted[1], caller.name, 'retired jobs that aged out: ' .. #deleted)
    end
    return has_stepped
end

-- While output is close to its limit, deletes that of a page of retired jobs, so that live jobs keep theirs.
function retired_jobs.free_output()
    if outputs.fullness() < NEARLY_FULL then return false end
    local before, from, visited = meta.number('output_bytes'), meta.number('freed_until'), 0
    local names = call('ZRANGEBYSCORE', keys.retired, '-inf', now - retirement.REMOVED, 'LIMIT', from, PAGE)
    for_each(keys.retired, names, function(job)
        if not job.retired or outputs.trim(job, 0) then visited = visited + 1 end
    end)
    meta.set('freed_until', visited > 0 and from + visited or 0)
    return meta.number('output_bytes') < before
end

local function adopt(job)
    if job.retired then writes.gather('ZADD', keys.retired, now, job.name) end
    retirement.retire(job, retirement.PRESUMED)
end

-- Goes through all jobs once an hour, for those that nodes of release 0.1 have retired or left with no node.
function retired_jobs.find_strays()
    if now < meta.number('strays_at') then return false end
    local cursor, names = unpack(call('SSCAN', keys.jobs, meta.get('strays_cursor') or 0, 'COUNT', PAGE))
    local held = tables.find_elsewhere(names)
    for _, name in ipairs(names) do
        if not held[name] and not call('ZMSCORE', keys.retired, name)[1] then steps.for_job(name, adopt) end
    end
    meta.set('strays_cursor', cursor)
    if cursor == '0' then meta.set('strays_at', now + clock.HOUR) end
    return true
end

local function drop_if_orphaned(job)
    if job.digest and not jobs.is_gone(job) then return false end
    delayed.delete(job)
    return true
end

-- Deletes the delayed runs of jobs that a node of release 0.1 has retired or deleted, once they are a day overdue.
function retired_jobs.drop_orphaned_runs()
    if not meta.get('delayed_version') then return false end
    for _, name in ipairs(call('ZRANGEBYSCORE', keys.delays, '-inf', now - clock.DAY, 'LIMIT', 0, PAGE)) do
        if steps.for_job(name, drop_if_orphaned) == true then return true end
    end
    return false
end

return retired_jobs
