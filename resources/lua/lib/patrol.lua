-- Finds the jobs whose health has changed with nothing written under their keys: their nodes have come or
-- gone, or nobody claims their firings. Its cost does not grow with the number of jobs unless nodes leave.
--
-- In `meta`: `serving`, the table of each node that took work at the last round; `patrol_at`, the next round;
-- `patrolled_at`, the last; `sweep`, the place in `jobs` of a walk that never ends;
-- `sweep_at`, its next step; `sweep_hurries`, 1 if it must get through all jobs at once.
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local roster = require 'lib.roster'
local suspects = require 'lib.suspects'
local text = require 'lib.text'
local verdicts = require 'lib.verdicts'

local patrol = {}

local call, now = commands.call, clock.now
local ROUND, LONGEST_GAP, LATE_AFTER, MOST_MARKS = 5000, 120000, 10000, 500
local STROLL, STROLL_EVERY = 10, 30000

local function hurry()
    meta.set('sweep', 0)
    meta.set('sweep_hurries', 1)
end

local function mark_all(names)
    if #names >= MOST_MARKS then return hurry() end
    for _, name in ipairs(names) do suspects.mark(name) end
end

-- Holder → table. A node that is changing its table marks the jobs concerned itself.
local function serving_now(before)
    local serving = {}
    for holder, node in pairs(roster.all()) do
        if roster.takes_work(node) then
            local is_changing = string.sub(node.table, 1, 1) == '~'
            serving[holder] = is_changing and before[holder] or not is_changing and node.table or nil
            -- Such a node marks no suspects.
            if roster.is_earlier_release(node) then serving[holder] = 'old ' .. node.table end
        end
    end
    return serving
end

local function tables_in(serving)
    local tables = {}
    for _, fingerprint in pairs(serving) do tables[fingerprint] = true end
    return tables
end

local function follow_nodes()
    local before = text.decode_object(meta.get('serving')) or {}
    local serving = serving_now(before)
    local had, has = tables_in(before), tables_in(serving)
    local has_changed, has_lost, has_gained = false, false, false
    for holder, fingerprint in pairs(before) do
        has_changed = has_changed or serving[holder] ~= fingerprint
        local was_unmarked = not serving[holder] or string.sub(fingerprint, 1, 4) == 'old '
        has_lost = has_lost or was_unmarked and not has[fingerprint]
    end
    for holder, fingerprint in pairs(serving) do
        has_changed = has_changed or not before[holder]
        has_gained = has_gained or not had[fingerprint]
    end
    if has_changed then meta.set('serving', cjson.encode(serving)) end
    if has_lost then hurry() end
    if has_gained then mark_all(verdicts.jobs_with('unserved', MOST_MARKS)) end
end

local function find_late_cursors(since)
    local from, to = '(' .. text.digits(since - LATE_AFTER), text.digits(now - LATE_AFTER)
    mark_all(call('ZRANGEBYSCORE', keys.cursors, from, to, 'LIMIT', 0, MOST_MARKS))
end

-- Does a round, if one is due.
function patrol.walk()
    if now < meta.number('patrol_at') then return end
    local since = meta.number('patrolled_at')
    follow_nodes()
    -- After a gap, as when only nodes of an earlier version were up, anything may have changed.
    if now - since > LONGEST_GAP then hurry() else find_late_cursors(since) end
    meta.set('patrolled_at', now)
    meta.set('patrol_at', now + ROUND)
end

function patrol.is_hurrying() return meta.number('sweep_hurries') == 1 end

-- About `most` jobs of the sweep, if a step is due. Without cause to hurry, it is only a safety net.
function patrol.sweep(most)
    local is_hurrying = patrol.is_hurrying()
    if not is_hurrying and now < meta.number('sweep_at') then return {} end
    local is_wary = roster.earlier_release_node()
    local count = (is_hurrying or is_wary) and most or math.min(most, STROLL)
    local page = call('SSCAN', keys.jobs, meta.get('sweep') or 0, 'COUNT', count)
    meta.set('sweep', page[1])
    meta.set('sweep_at', now + (is_wary and ROUND or STROLL_EVERY))
    if page[1] == '0' and is_hurrying then meta.set('sweep_hurries', 0) end
    return page[2]
end

return patrol
