-- Keeps absent nodes within bounds: by age, by number, and by the memory that their tables take.
--
-- Once absent nodes take a sixteenth of the history limit, their last runs go, and so does the part of each table that
-- other nodes have too. The rest of a table goes when its node is gone; or, if they still take too much, when it has
-- been replaced, or when more than three are absent and they outnumber the live ones. A node's record goes after 24
-- hours, or beyond 500 nodes; that of a replaced node, beyond 10 absent nodes or twice the live ones.
local budget = require 'lib.budget'
local clock = require 'lib.clock'
local commands = require 'lib.commands'
local departures = require_on_use 'lib.departures'
local keys = require 'lib.keys'
local meta = require 'lib.meta'
local retirement = require_on_use 'lib.retirement'
local roster = require 'lib.roster'
local successors = require_on_use 'lib.successors'

local departed_nodes = {}

local now = clock.now
local KEPT_FOR, KEPT_AFTER_SUCCESSOR, TIME_TO_RESTART = clock.DAY, 600000, 60000
local MOST_NODES, LEAST_KEPT, FEWEST_KEPT = 500, 10, 3
local BYTES_AN_ENTRY, SHARE_OF_LIMIT = 256, 1 / 16

-- { holder, node, jobs } for each node whose runs are all recorded, oldest first; with the totals `entries` and
-- `live`.
local function list_departed()
    local list = { entries = 0, live = 0 }
    for holder, node in pairs(roster.all()) do
        if roster.is_absent(node) and node.swept and not node.replaced then
            local jobs = commands.call('HLEN', keys.table(node.name))
            list.entries = list.entries + jobs + commands.call('HLEN', keys.last(node.name))
            table.insert(list, { holder = holder, node = node, jobs = jobs })
            if budget.left > 0 then successors.look_for(holder, node) end
        end
        list.live = list.live + (roster.is_live(node) and 1 or 0)
    end
    table.sort(list, function(a, b)
        if a.node.seen_at ~= b.node.seen_at then return a.node.seen_at < b.node.seen_at end
        return a.holder < b.holder
    end)
    return list
end

-- What to do about one node, as a function of lib/departures.lua, or nil.
local function by_age_and_number(list, node, jobs)
    if now - node.seen_at > KEPT_FOR or #list > MOST_NODES then return departures.remove end
    local is_spare = (node.succeeded_at or jobs == 0) and not roster.is_drained(node.name)
    if is_spare and #list > math.max(LEAST_KEPT, 2 * list.live) then return departures.remove end
    local has_exited = not roster.is_active(node)
    if jobs > 0 and has_exited and now - (node.succeeded_at or now) >= KEPT_AFTER_SUCCESSOR then
        return departures.release_jobs
    end
end

local function are_many(list) return #list > math.max(FEWEST_KEPT, list.live) end

local function by_thinning(list, node)
    local may_be_restarting = not node.succeeded_at and now - node.seen_at < TIME_TO_RESTART
    return not node.is_thinned and (are_many(list) or not may_be_restarting) and departures.thin
end

local function by_last_resort(list, node, jobs)
    return jobs > 0 and (node.succeeded_at or are_many(list)) and departures.release_jobs
end

-- Takes one step for one node, and says whether there was one to take.
function departed_nodes.step()
    local list = list_departed()
    local is_too_large = list.entries * BYTES_AN_ENTRY > meta.history_limit() * SHARE_OF_LIMIT
    local rules = is_too_large and { by_age_and_number, by_thinning, by_last_resort } or { by_age_and_number }
    for _, rule in ipairs(rules) do
        for _, each in ipairs(list) do
            local action = rule(list, each.node, each.jobs)
            if action then
                action(each.holder, each.node, retirement.PRESUMED)
                return true
            end
        end
    end
    return false
end

return departed_nodes
